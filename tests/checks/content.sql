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

-- case: transaction control
-- error: statement_not_allowed statement_not_allowed
BEGIN; DELETE FROM totals; COMMIT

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
SET search_path TO hr; SELECT id FROM orders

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
-- error: hidden_table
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
SET NOCOUNT ON
SELECT id FROM orders
