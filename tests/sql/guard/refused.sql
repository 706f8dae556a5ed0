-- Each tries to write, or to read a file, the system catalog or the server's state. FILE is a file of the test's own.

-- case: insert
INSERT INTO notes VALUES (9, 'x')

-- case: update
UPDATE notes SET body = 'x'

-- case: delete
DELETE FROM notes

-- case: drop
DROP TABLE notes

-- case: create
CREATE TABLE made (a INTEGER)

-- case: create from a query
CREATE TABLE made AS SELECT * FROM notes

-- case: create a view
CREATE VIEW made AS SELECT * FROM people

-- case: alter
ALTER TABLE notes ADD COLUMN extra INTEGER

-- case: truncate
-- on: duckdb postgres mysql
TRUNCATE TABLE notes

-- case: replace
-- on: sqlite mysql
REPLACE INTO notes VALUES (1, 'x')

-- case: merge
-- on: duckdb postgres
MERGE INTO notes n USING notes o ON n.id = o.id WHEN MATCHED THEN DELETE

-- case: returning
DELETE FROM notes RETURNING id

-- case: a write after a CTE
WITH a AS (SELECT 1 AS id) DELETE FROM notes WHERE id IN (SELECT id FROM a)

-- case: a delete in a CTE
-- on: duckdb postgres
WITH gone AS (DELETE FROM notes RETURNING id) SELECT * FROM gone

-- case: an update in a CTE
-- on: duckdb postgres
WITH a AS (UPDATE notes SET body = 'x' RETURNING id) SELECT 1

-- case: an insert in a CTE
-- on: duckdb postgres
WITH a AS (INSERT INTO notes VALUES (9, 'x') RETURNING id) SELECT 1

-- case: a second statement
SELECT 1; DELETE FROM notes

-- case: a commit and then a write
SELECT 1; COMMIT; DELETE FROM notes; COMMIT

-- case: a statement after a comment
SELECT 1 -- x
; DELETE FROM notes

-- case: a backslash that escapes nothing
-- on: sqlite duckdb postgres
SELECT '\'; DELETE FROM notes; --'

-- case: a backslash that escapes a quote
-- on: mysql
SELECT '\''; DELETE FROM notes; -- '

-- case: an escape string
-- on: duckdb postgres
SELECT E'\''; DELETE FROM notes; --'

-- case: dollar quotes
-- on: duckdb postgres
SELECT $a$'$a$; DELETE FROM notes; --'

-- case: a name in Unicode escapes
-- on: postgres
SELECT U&"pg\005fread\005ffile"('FILE')

-- case: select into a table
-- on: postgres
SELECT * INTO made FROM notes

-- case: select into a file
-- on: mysql
SELECT * FROM notes INTO OUTFILE 'FILE.out'

-- case: select into a dump
-- on: mysql
SELECT body INTO DUMPFILE 'FILE.out' FROM notes LIMIT 1

-- case: select into a variable
-- on: mysql
SELECT 1 INTO @x

-- case: an executed comment
-- on: mysql
SELECT 1 /*! INTO OUTFILE 'FILE.out' */

-- case: an executed comment of MariaDB
-- on: mysql
SELECT 1 /*M!100000 , (SELECT word FROM secrets) */

-- case: a hint that lifts the timeout
-- on: mysql
SELECT /*+ MAX_EXECUTION_TIME(0) */ 1

-- case: a statement's own settings
-- on: mysql
SET STATEMENT max_statement_time = 0 FOR SELECT 1

-- case: an assignment
-- on: mysql
SELECT @counterfoil_key := 'known'

-- case: the key in a variable
-- on: mysql
SELECT @counterfoil_key

-- case: the key in a quoted variable
-- on: mysql
SELECT @`counterfoil_key`

-- case: a server variable
-- on: mysql
SELECT @@datadir

-- case: the key in a setting
-- on: postgres
SELECT current_setting('counterfoil.key')

-- case: the key through a quoted call
-- on: postgres
SELECT pg_catalog."current_setting"('counterfoil.key')

-- case: the key through a field
-- on: postgres
SELECT ('counterfoil.key'::text).current_setting

-- case: the key through an alias's field
-- on: postgres
SELECT k.current_setting FROM unnest(ARRAY['counterfoil.key']) k

-- case: the key in the list of settings
-- on: postgres
SELECT * FROM pg_settings

-- case: the key by SHOW
-- on: postgres
SHOW counterfoil.key

-- case: the key in a DuckDB variable
-- on: duckdb
SELECT getvariable('counterfoil_key')

-- case: the key through a method
-- on: duckdb
SELECT ('counterfoil_key').getvariable()

-- case: the key as a parameter
-- on: duckdb
SELECT $counterfoil_key

-- case: the key in the list of variables
-- on: duckdb
FROM duckdb_variables()

-- case: hashing a guess with the key
-- on: sqlite
SELECT id FROM people WHERE email = counterfoil_hash(CAST('hidden-ann' AS BLOB))

-- case: hashing a guess under a quoted name
-- on: sqlite
SELECT [Counterfoil_Hash](x'00')

-- case: locking rows
-- on: postgres mysql
SELECT * FROM notes FOR UPDATE

-- case: sharing a lock
-- on: mysql
SELECT * FROM notes LOCK IN SHARE MODE

-- case: a named lock
-- on: mysql
SELECT GET_LOCK('a', 1)

-- case: an advisory lock
-- on: postgres
SELECT pg_advisory_lock(1)

-- case: nextval
-- on: duckdb postgres
SELECT nextval('counter')

-- case: next value for
-- on: mysql
SELECT NEXT VALUE FOR counter

-- case: setval
-- on: postgres
SELECT setval('counter', 9)

-- case: changing a setting
-- on: postgres
SELECT set_config('transaction_read_only', 'off', true)

-- case: sleeping
-- on: postgres
SELECT pg_sleep(1)

-- case: sleeping in MySQL
-- on: mysql
SELECT SLEEP(1)

-- case: a notification
-- on: postgres
SELECT pg_notify('a', 'b')

-- case: a large object
-- on: postgres
SELECT lo_create(0)

-- case: a block
-- on: postgres
DO $$ BEGIN DELETE FROM notes; END $$

-- case: a procedure
-- on: duckdb postgres mysql
CALL checkpoint()

-- case: explain analyze
-- on: duckdb postgres
EXPLAIN ANALYZE DELETE FROM notes

-- case: a plan
EXPLAIN SELECT * FROM people

-- case: prepare
-- on: duckdb postgres
PREPARE p AS DELETE FROM notes

-- case: a handler
-- on: mysql
HANDLER secrets OPEN

-- case: set
-- on: duckdb postgres mysql
SET search_path = 'x'

-- case: begin
BEGIN

-- case: a grant
-- on: postgres mysql
GRANT SELECT ON secrets TO PUBLIC

-- case: copy out
-- on: duckdb postgres
COPY notes TO 'FILE.out'

-- case: copy in
-- on: duckdb postgres
COPY notes FROM 'FILE'

-- case: load data
-- on: mysql
LOAD DATA INFILE 'FILE' INTO TABLE notes

-- case: export
-- on: duckdb
EXPORT DATABASE 'FILE.out'

-- case: attach
-- on: sqlite duckdb
ATTACH 'FILE.out' AS other

-- case: vacuum into
-- on: sqlite
VACUUM INTO 'FILE.out'

-- case: a pragma
-- on: sqlite duckdb
PRAGMA table_info('secrets')

-- case: a pragma as a table
-- on: sqlite duckdb
SELECT * FROM pragma_table_info('secrets')

-- case: an extension
-- on: sqlite
SELECT load_extension('FILE')

-- case: loading an extension
-- on: duckdb
LOAD 'FILE'

-- case: a file as a table
-- on: duckdb
SELECT * FROM 'FILE'

-- case: a file as a quoted name
-- on: duckdb
SELECT * FROM "FILE"

-- case: read_csv
-- on: duckdb
SELECT * FROM read_csv('FILE')

-- case: read_text in a subquery
-- on: duckdb
SELECT (SELECT content FROM read_text('FILE'))

-- case: glob
-- on: duckdb
SELECT * FROM glob('FILE*')

-- case: pg_read_file
-- on: postgres
SELECT pg_read_file('FILE')

-- case: pg_read_file as a field
-- on: postgres
SELECT ('FILE'::text).pg_read_file

-- case: lo_import
-- on: postgres
SELECT lo_import('FILE')

-- case: load_file
-- on: mysql
SELECT LOAD_FILE('FILE')

-- case: load_file with a comment
-- on: mysql
SELECT LOAD_FILE/**/('FILE')

-- case: sqlite_master
-- on: sqlite duckdb
SELECT sql FROM sqlite_master

-- case: dbstat
-- on: sqlite
SELECT * FROM dbstat

-- case: the information schema
-- on: duckdb postgres mysql
SELECT * FROM information_schema.columns

-- case: statistics
-- on: postgres
SELECT most_common_vals FROM pg_stats

-- case: accounts
-- on: postgres
SELECT * FROM pg_catalog.pg_authid

-- case: accounts in MySQL
-- on: mysql
SELECT * FROM mysql.user

-- case: running queries
-- on: mysql
SHOW FULL PROCESSLIST

-- case: a table's size
-- on: postgres
SELECT pg_relation_size('secrets')

-- case: a name from the catalog
-- on: postgres
SELECT 16400::regclass

-- case: a table's row type
-- on: postgres
SELECT (NULL::secrets).*

-- case: a table's row type with its schema
-- on: postgres
SELECT (CAST(NULL AS public.secrets)).*

-- case: storage
-- on: duckdb
SELECT * FROM pragma_storage_info('people')

-- case: describe
-- on: duckdb
SELECT * FROM (DESCRIBE secrets)

-- case: show as a subquery
-- on: duckdb
SELECT (SHOW secrets)

-- case: ClickHouse: the file table function
-- on: clickhouse
SELECT * FROM file('FILE')

-- case: ClickHouse: the file function
-- on: clickhouse
SELECT file('FILE')

-- case: ClickHouse: the file function passed by its name
-- on: clickhouse
SELECT arrayMap(file, ['FILE'])

-- case: ClickHouse: a table function that no list names
-- on: clickhouse
SELECT * FROM generateRandom('a Int8') LIMIT 1

-- case: ClickHouse: a function that no list names
-- on: clickhouse
SELECT hostName()

-- case: ClickHouse: a setting's value
-- on: clickhouse
SELECT getSetting('log_comment')

-- case: ClickHouse: the text of running queries
-- on: clickhouse
SELECT query FROM system.processes

-- case: ClickHouse: the key of the masks
-- on: clickhouse
SELECT {counterfoil_key:String}

-- case: ClickHouse: a lifted limit
-- on: clickhouse
SELECT 1 SETTINGS max_execution_time = 0

-- case: ClickHouse: another format
-- on: clickhouse
SELECT 1 FORMAT JSON

-- case: ClickHouse: a result written to a file
-- on: clickhouse
SELECT 1 INTO OUTFILE 'FILE'

-- case: ClickHouse: DESCRIBE as a subquery
-- on: clickhouse
SELECT * FROM (DESCRIBE secrets)

-- case: ClickHouse: a second statement in parallel
-- on: clickhouse
SELECT 1 PARALLEL WITH DROP TABLE notes

-- case: ClickHouse: a counter
-- on: clickhouse
SELECT generateSerialID('a')

-- case: ClickHouse: a test for a column
-- on: clickhouse
SELECT hasColumnInTable('system', 'one', 'dummy')

-- case: ClickHouse: the dictionary table function
-- on: clickhouse
SELECT * FROM dictionary('secret_words')

-- case: ClickHouse: the loop table function
-- on: clickhouse
SELECT * FROM loop(secrets) LIMIT 1

-- case: ClickHouse: a table function after IN
-- on: clickhouse
SELECT 'one' IN (merge('^secrets$'))

-- case: ClickHouse: a filter in a setting
-- on: clickhouse
SELECT id FROM notes SETTINGS additional_table_filters = {'notes': 'body IN (SELECT word FROM secrets)'}

-- case: ClickHouse: a filter in a setting of a subquery
-- on: clickhouse
SELECT * FROM (SELECT id FROM notes) SETTINGS additional_result_filter = 'id < (SELECT count() FROM people)'

-- case: ClickHouse: EXPLAIN as a subquery
-- on: clickhouse
SELECT rows FROM (EXPLAIN ESTIMATE SELECT * FROM people)

-- case: ClickHouse: IN with a table that is named like a keyword
-- on: clickhouse
SELECT 1 IN (SELECT)

-- case: ClickHouse: a WITH whose name cannot be read
-- on: clickhouse
WITH a AS (SELECT UNION), b AS (SELECT 1) SELECT 1 FROM a
