-- case: nothing but a comment
-- error: incomplete
-- the query goes here

-- case: an ellipsis
-- error: incomplete
-- at: 1:12
SELECT id, ... FROM orders

-- case: a typeset ellipsis
-- error: incomplete
SELECT id, … FROM orders

-- case: an ellipsis in a comment
-- error: incomplete
-- at: 1:11
SELECT id /* ... */ FROM orders

-- case: a comment where the remaining columns belong
-- error: incomplete
-- at: 2:3
SELECT id
  -- remaining columns
FROM orders

-- case: a comment that says they were left out
-- error: incomplete
SELECT id,
  -- other 98 columns omitted
  day FROM orders

-- case: the same in Chinese
-- error: incomplete
-- dialect: hive
SELECT id
  -- 其余字段省略
FROM orders

-- case: the rest of the query
-- error: incomplete
SELECT id FROM orders
-- rest of the query unchanged

-- case: headings, remarks and strings leave nothing out
SELECT id, '... remaining columns',
  -- other columns
  day -- remaining columns are not needed, as 1...9 are in totals
FROM orders

-- case: an INSERT without rows
-- error: incomplete
INSERT INTO totals (region, amount)

-- case: a query that stops at a comma
-- error: incomplete
SELECT id FROM orders ORDER BY id,

-- case: a query that stops in a string
-- error: syntax
-- at: 1:38
SELECT id FROM orders WHERE region = 'no

-- case: Markdown
-- error: syntax
```sql
SELECT 1
```

-- case: prose
-- error: statement_not_allowed
Done thanks

-- case: a syntax error that the engine shares
-- error: syntax
-- dialect: sqlite
SELECT id FROM orders WHERE (id = 1

-- case: syntax that only the engine can read
-- note: unsupported_syntax
-- dialect: sqlite
SELECT id FROM orders WHERE CAST(id AS VERY BIG INT) = 1

-- case: a transaction that is committed
BEGIN; DELETE FROM totals; COMMIT

-- case: a transaction that is never committed
-- error: incomplete
BEGIN; DELETE FROM totals

-- case: a transaction that is rolled back
-- error: incomplete statement_not_allowed
BEGIN; DELETE FROM totals; ROLLBACK

-- case: ANALYZE of a named table
-- dialect: postgres
DELETE FROM totals; ANALYZE totals

-- case: a compound assignment to a variable in a SELECT
-- dialect: tsql
DECLARE @all VARCHAR(100) = ''; SELECT @all += region + ',' FROM orders

-- case: RENAME OBJECT is refused, and is no syntax error
-- dialect: tsql
-- error: statement_not_allowed
SELECT 1 RENAME OBJECT totals TO old_totals

-- case: PRAGMA
-- error: statement_not_allowed
-- dialect: sqlite
-- allow: pragma
PRAGMA writable_schema = 1

-- case: ATTACH
-- error: statement_not_allowed
-- dialect: duckdb
ATTACH 'other.db'

-- case: COPY
-- error: statement_not_allowed
-- dialect: duckdb
COPY orders TO 'orders.csv'

-- case: EXPLAIN ANALYZE
-- error: statement_not_allowed
EXPLAIN ANALYZE DELETE FROM orders

-- case: DROP of a permanent table
-- error: statement_not_allowed
DROP TABLE totals

-- case: DROP that the contract lists
-- allow: drop_table
DROP TABLE totals

-- case: TRUNCATE that it does not
-- error: statement_not_allowed
-- allow: create_table
TRUNCATE totals

-- case: SELECT INTO is a CREATE TABLE
-- error: statement_not_allowed
-- allow: truncate
SELECT * INTO copied FROM orders

-- case: replacing a table empties it
-- error: statement_not_allowed
-- dialect: duckdb
-- allow: create_table
CREATE OR REPLACE TABLE totals AS SELECT region, amount FROM orders

-- case: temporary tables need no entry
-- allow: truncate
DROP TABLE IF EXISTS pg_temp.t; CREATE TEMP TABLE t AS SELECT id FROM orders; CREATE INDEX i ON t (id); DROP TABLE t

-- case: a new table may have comments, indexes and a sequence
CREATE TABLE t (id int DEFAULT nextval('ids'));
COMMENT ON TABLE t IS 'New'; COMMENT ON COLUMN t.id IS 'Key'; CREATE UNIQUE INDEX i ON t (id)

-- case: an index on a trusted table
-- error: statement_not_allowed
CREATE INDEX i ON orders (day)

-- case: a listed setting
-- dialect: hive
SET hive.exec.parallel=true; SELECT id FROM orders

-- case: another setting
-- error: setting_not_allowed
SET timezone TO 'Asia/Tokyo'; SELECT id FROM orders

-- case: a setting on a query
-- error: setting_not_allowed
-- dialect: clickhouse
SELECT id FROM orders SETTINGS readonly = 0

-- case: a comment that MySQL executes
-- error: executed_comment
-- dialect: mysql
-- at: 1:11
SELECT id /*!, sleep(9) */ FROM orders

-- case: one between the words of a keyword
-- error: executed_comment
-- dialect: mysql
SELECT id FROM orders ORDER /*M! BY sleep(9) # */ BY id

-- case: its likeness in a string
-- dialect: mysql
SELECT '/*! x */' /* plain */ FROM orders

-- case: SELECT INTO a variable
-- dialect: mysql
SELECT id INTO @id FROM orders

-- case: a file as a table
-- error: outside_access
-- dialect: duckdb
FROM 'orders.csv'

-- case: a path as a table
-- error: outside_access
-- dialect: spark
SELECT * FROM parquet.`/data/orders`

-- case: a file function
-- error: outside_access
-- dialect: duckdb
SELECT * FROM read_csv('orders.csv')

-- case: a scalar one
-- error: outside_access
SELECT pg_catalog.pg_read_file('postgresql.conf')

-- case: writing a directory
-- error: outside_access
-- dialect: hive
INSERT OVERWRITE DIRECTORY 'out' SELECT id FROM orders

-- case: running a program
-- error: outside_access
-- dialect: hive
SELECT TRANSFORM(id) USING 'cat' AS line FROM orders

-- case: a table named in a string
-- error: hidden_table
-- dialect: duckdb
SELECT * FROM query_table('orders')

-- case: a query in a string
-- error: hidden_table
SELECT query_to_xml('SELECT 1', true, true, '')

-- case: a dictionary
-- error: hidden_table
-- dialect: clickhouse
SELECT dictGet('salaries', 'pay', id) FROM orders

-- case: a function with an effect
-- error: side_effect
SELECT setval('ids', 1)

-- case: a system catalog
-- error: system_catalog
SELECT * FROM information_schema.tables

-- case: SQLite's own
-- error: system_catalog
-- dialect: sqlite
SELECT * FROM sqlite_master

-- case: DuckDB's own
-- error: system_catalog
-- dialect: duckdb
SELECT * FROM duckdb_tables()

-- case: a table function of the warehouse's own
-- note: table_function
SELECT * FROM orders_of(1)

-- case: a table laid over another's files
-- error: outside_access
-- dialect: spark
CREATE TEMPORARY VIEW v USING csv OPTIONS (path 'x')

-- case: an index on a temporary table
-- dialect: tsql
SELECT id INTO #t FROM orders
CREATE UNIQUE CLUSTERED INDEX by_id ON #t (id)

-- case: a DELETE without FROM
-- dialect: redshift
DELETE orders WHERE id = 1

-- case: a switch that is not listed
-- dialect: tsql
-- error: setting_not_allowed
SET ANSI_NULLS OFF
SELECT id FROM orders

-- case: switches that change no result
-- dialect: tsql
SET NOCOUNT ON
SET ANSI_NULLS ON
SELECT id FROM orders

-- case: settings that only tune Hive
-- dialect: hive
SET mapred.job.name=daily-load of orders; SET parquet.compression=SNAPPY; SELECT id FROM orders

-- case: a time zone behind a variable
-- dialect: mysql
-- error: setting_not_allowed
SET @a = 1, time_zone = '+09:00'

-- case: strict mode behind a harmless setting
-- dialect: mysql
-- error: setting_not_allowed
SET sort_buffer_size = 100000, sql_mode = ''

-- case: a server's variable is a setting
-- dialect: mysql
-- error: setting_not_allowed setting_not_allowed setting_not_allowed
SET @@sql_mode = ''; SET @@session.time_zone = '+09:00'; SET GLOBAL sort_buffer_size = 1

-- case: a time zone in other words
-- error: statement_not_allowed
SET TIME ZONE 'Asia/Tokyo'

-- case: a time zone for a Snowflake session
-- dialect: snowflake
-- error: setting_not_allowed
ALTER SESSION SET QUERY_TAG = 'daily'; ALTER SESSION SET TIMEZONE = 'Asia/Tokyo'

-- case: BigQuery's default dataset
-- dialect: bigquery
-- error: setting_not_allowed hidden_table
SET @@dataset_id = 'hr'

-- case: USE of a role
-- dialect: snowflake
-- error: statement_not_allowed
USE WAREHOUSE loads; USE ROLE accountadmin

-- case: USE of a name in a variable
-- dialect: snowflake
-- error: statement_not_allowed
SET s = 'hr'; USE SCHEMA IDENTIFIER($s)

-- case: USE of a parameter
-- dialect: duckdb
-- error: misplaced_parameter
USE ${region}

-- case: a search path that puts temporary tables last
-- error: statement_not_allowed
SET search_path TO public, pg_temp

-- case: USE of a database that the dump does not name
-- dialect: mysql
-- note: unknown_database
USE shop; SELECT id FROM orders

-- case: a temporary function in place of a built-in one
-- dialect: duckdb
-- error: function_redefined
CREATE TEMP MACRO sum(x) AS 0

-- case: an effect inside a temporary function
-- dialect: duckdb
-- error: outside_access
CREATE TEMP MACRO home() AS getenv('HOME')

-- case: a temporary function in Java
-- dialect: spark
-- note: external_function
CREATE TEMPORARY FUNCTION host AS 'org.example.Host'; SELECT host(region) FROM orders

-- case: a permanent function
-- dialect: bigquery
-- error: statement_not_allowed
CREATE FUNCTION shop.gross(x INT64) AS (x * 2)

-- case: a sequence in a load
INSERT INTO orders SELECT nextval('ids'), region, amount, NULL FROM totals

-- case: a sequence in a query
-- error: side_effect
SELECT nextval('ids')

-- case: a sequence whose name is computed
-- error: side_effect
INSERT INTO orders SELECT nextval(region), region, amount, NULL FROM totals

-- case: a rebuild
DROP TABLE IF EXISTS totals; CREATE TABLE totals AS SELECT region, amount FROM orders

-- case: a rebuild empties the table
-- error: statement_not_allowed
-- allow: create_table
DROP TABLE totals; CREATE TABLE totals AS SELECT region, amount FROM orders

-- case: a DROP after the CREATE is no rebuild
-- error: statement_not_allowed
CREATE TABLE IF NOT EXISTS totals AS SELECT region, amount FROM orders; DROP TABLE totals

-- case: a rebuild does not cover a second table
-- error: statement_not_allowed
DROP TABLE totals, orders; CREATE TABLE totals AS SELECT 'a' AS region, 1 AS amount

-- case: control flow
-- dialect: tsql
-- note: control_flow
IF NOT EXISTS (SELECT 1 FROM orders) BEGIN THROW 50001, N'No orders', 1; END
ELSE SELECT CASE WHEN id = 1 THEN 1 ELSE 2 END AS n FROM orders ORDER BY id OFFSET 0 ROWS FETCH NEXT 5 ROWS ONLY
RETURN 0

-- case: a procedure is refused whole
-- dialect: tsql
-- error: statement_not_allowed
CREATE PROCEDURE p @n int AS BEGIN DELETE FROM totals; RETURN 0; END

-- case: so is a block
-- dialect: bigquery
-- error: statement_not_allowed
DECLARE n INT64; WHILE n < 3 DO SET n = n + 1; END WHILE;

-- case: a refused statement that the parser cannot read
-- dialect: redshift
-- error: statement_not_allowed
UNLOAD ('SELECT 1') TO 's3://bucket/x' IAM_ROLE default PARALLEL OFF

-- case: writing a directory in a format
-- error: outside_access
-- dialect: spark
INSERT OVERWRITE DIRECTORY 'out' USING csv OPTIONS ('header' 'true') SELECT id FROM orders

-- case: SELECT INTO several variables, in either place
-- dialect: mysql
SELECT MIN(id), MAX(id) INTO @low, @high FROM orders; SELECT MAX(day) FROM orders INTO @day

-- case: SELECT INTO a file
-- dialect: mysql
-- error: statement_not_allowed
SELECT id FROM orders INTO OUTFILE '/tmp/orders'

-- case: CREATE OR ALTER is one statement
-- dialect: tsql
-- allow: create_view
CREATE OR ALTER VIEW recent AS SELECT id FROM orders

-- case: a view with CTEs is one statement, and may be rebuilt
-- dialect: tsql
-- allow: create_view
IF OBJECT_ID('recent', 'V') IS NOT NULL DROP VIEW recent
GO
CREATE VIEW recent AS WITH ids AS (SELECT id FROM orders) SELECT id FROM ids

-- case: BULK INSERT
-- dialect: tsql
-- error: statement_not_allowed
BULK INSERT orders FROM 'orders.csv' WITH (FIELDTERMINATOR = ',')
