-- The catalog holds orders, refunds, raw.events and the view payroll. salaries is not granted, and draft is proposed.

-- case: a table is known by its qualified name
-- reads: raw.events orders
SELECT (SELECT 1 FROM events) FROM public.ORDERS

-- case: a view counts as itself
-- reads: payroll
SELECT * FROM payroll

-- case: an ungranted table is unknown
-- reads: salaries
-- unknown: salaries
SELECT * FROM salaries

-- case: a proposal never shadows a trusted table
-- reads: orders
-- writes: draft
-- proposed: draft
INSERT INTO draft SELECT * FROM orders

-- case: a CTE hides the table of its name
-- reads: orders
WITH salaries AS (SELECT * FROM orders) SELECT * FROM salaries UNION SELECT * FROM salaries

-- case: but not in its own body
-- reads: orders
WITH orders AS (SELECT * FROM orders) SELECT * FROM orders

-- case: nor in an earlier CTE
-- reads: refunds
WITH a AS (SELECT * FROM refunds), refunds AS (SELECT 1) SELECT * FROM a

-- case: nor outside its subquery
-- reads: refunds
SELECT * FROM (WITH refunds AS (SELECT 1) SELECT * FROM refunds) a, refunds

-- case: nor behind a schema
-- reads: refunds
WITH refunds AS (SELECT 1) SELECT * FROM public.refunds

-- case: nor when quotes make it another name
-- reads: refunds
WITH "Refunds" AS (SELECT 1) SELECT * FROM Refunds

-- case: nor when only Unicode folding would make it the same name
-- dialect: duckdb
-- reads: é
-- unknown: é
WITH É AS (SELECT 1) SELECT * FROM é

-- case: nor as the target of a write
-- writes: orders
WITH orders AS (SELECT 1) INSERT INTO orders SELECT * FROM orders

-- case: a recursive CTE reads itself
-- dialect: duckdb
WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n) SELECT * FROM n

-- case: but its first branch reads the table
-- dialect: duckdb
-- reads: orders
WITH RECURSIVE orders AS (SELECT id FROM orders UNION ALL SELECT id FROM orders) SELECT * FROM orders

-- case: SQLite lets a CTE use a later one
-- dialect: sqlite
WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a

-- case: SQLite reads a table after IN
-- dialect: sqlite
-- reads: orders refunds
SELECT * FROM orders WHERE id IN refunds

-- case: ClickHouse does so in parentheses too
-- dialect: clickhouse
-- reads: orders refunds
SELECT * FROM orders WHERE id IN (refunds)

-- case: DELETE in a CTE writes
-- writes: refunds
WITH gone AS (DELETE FROM refunds RETURNING id) SELECT * FROM gone

-- case: SELECT INTO writes
-- reads: orders
-- writes: copied
SELECT * INTO Copied FROM orders

-- case: MERGE writes only its target
-- reads: refunds
-- writes: orders
MERGE INTO orders o USING refunds r ON o.id = r.id
WHEN MATCHED THEN UPDATE SET id = 1 WHEN NOT MATCHED THEN INSERT (id) VALUES (r.id)

-- case: a joined UPDATE writes the table that it assigns to
-- dialect: mysql
-- reads: orders
-- writes: refunds
UPDATE orders o JOIN refunds r ON o.id = r.id SET r.id = 1

-- case: or any of them if it does not say which
-- dialect: mysql
-- writes: orders refunds
UPDATE orders o JOIN refunds r ON o.id = r.id SET amount = 1

-- case: an alias does not pass for the table of its name
-- dialect: mysql
-- reads: orders
-- writes: refunds
DELETE orders FROM orders o JOIN refunds orders ON o.id = orders.id

-- case: DELETE USING names its target by alias
-- dialect: mysql
-- reads: orders
-- writes: refunds
DELETE FROM r USING orders o JOIN refunds r ON o.id = r.id

-- case: so does UPDATE FROM in T-SQL
-- dialect: tsql
-- writes: orders
UPDATE o SET id = 1 FROM orders o

-- case: REPLACE writes
-- dialect: sqlite
-- reads: refunds
-- writes: orders
REPLACE INTO orders SELECT * FROM refunds

-- case: Hive writes several tables from one
-- dialect: hive
-- reads: raw.events
-- writes: orders refunds
FROM raw.events INSERT OVERWRITE TABLE orders SELECT id INSERT INTO TABLE refunds SELECT id

-- case: a temporary table is left out
-- reads: refunds
-- writes: orders
CREATE TEMP TABLE salaries AS SELECT * FROM refunds;
INSERT INTO orders SELECT * FROM salaries

-- case: it hides nothing from its own query
-- reads: orders
CREATE TEMP TABLE orders AS SELECT * FROM orders

-- case: nor once it is dropped
-- reads: orders
CREATE TEMP TABLE orders (id int); DROP TABLE orders; SELECT * FROM orders

-- case: nor from a qualified name
-- writes: orders
CREATE TEMP TABLE orders (id int); DELETE FROM public.orders

-- case: a T-SQL temporary table has a name of its own
-- dialect: tsql
-- reads: orders
SELECT 1 AS id INTO #orders; SELECT * FROM orders, #orders

-- case: dropping before creating may hit a permanent table
-- writes: salaries
-- unknown: salaries
DROP TABLE IF EXISTS salaries; CREATE TEMP TABLE salaries (id int)

-- case: reading what CREATE may have left alone needs a grant
-- reads: salaries
-- writes: salaries
CREATE TABLE IF NOT EXISTS salaries (id int); SELECT * FROM salaries

-- case: a foreign key reads the table that it refers to
-- reads: orders
-- writes: lines
CREATE TABLE lines (id int PRIMARY KEY, parent int REFERENCES lines (id), o int REFERENCES orders (id))

-- case: generators read nothing
SELECT * FROM generate_series(1, 3) a, unnest(ARRAY[1]) b, LATERAL jsonb_each('{}') c, json_to_recordset('[]') AS d(x int)

-- case: DUAL is no table
-- dialect: mysql
SELECT 1 FROM DUAL

-- case: an unknown table function
-- incomplete: yes
SELECT * FROM orders, LATERAL salaries_of(id)

-- case: a namesake of a generator in another schema
-- incomplete: yes
SELECT * FROM mine.range(1)

-- case: a string after IN
-- dialect: sqlite
-- incomplete: yes
SELECT 1 WHERE 1 IN 'salaries'

-- case: CASCADE
-- incomplete: yes
TRUNCATE orders CASCADE

-- case: a write through a CTE
-- dialect: tsql
-- incomplete: yes
WITH orders AS (SELECT * FROM refunds) DELETE FROM orders

-- case: a write through a subquery
-- dialect: oracle
-- incomplete: yes
UPDATE (SELECT * FROM refunds) r SET id = 1

-- case: OUTPUT INTO
-- dialect: tsql
-- incomplete: yes
DELETE FROM orders OUTPUT deleted.id INTO salaries

-- case: a table laid over files and then read
-- dialect: hive
-- incomplete: yes
CREATE EXTERNAL TABLE mine (id int) LOCATION '/warehouse/salaries'; SELECT * FROM mine

-- case: an opaque statement
-- incomplete: yes
CALL refresh_everything()

-- case: a comment that MySQL executes
-- dialect: mysql
-- incomplete: yes
SELECT id FROM orders /*!50000 UNION SELECT id FROM salaries */

-- case: a view over another system's table
-- dialect: spark
-- incomplete: yes
CREATE TEMPORARY VIEW v USING jdbc OPTIONS (dbtable 'salaries'); SELECT * FROM v

-- case: a table named in a URI
-- dialect: oracle
-- incomplete: yes
SELECT DBURITYPE('/HR/SALARIES').getXML() FROM dual

-- case: a T-SQL statement is not the alias of the one before it
-- dialect: tsql
-- incomplete: yes
SELECT id FROM orders ROLLBACK

-- case: T-SQL statements with no semicolon between them
-- dialect: tsql
-- reads: orders
-- writes: refunds
SELECT id FROM orders DELETE refunds

-- case: a lateral view's own function reads only its arguments
-- dialect: hive
-- reads: orders
SELECT item FROM orders LATERAL VIEW explode_json_array(id) t AS item

-- case: USE decides which table a short name means
-- dialect: hive
-- reads: raw.events other.events
-- unknown: other.events
USE raw; SELECT * FROM events; USE other; SELECT * FROM events

-- case: and where a new table is made
-- dialect: mysql
-- reads: raw.events raw.copied
-- writes: raw.copied
USE raw; CREATE TABLE copied AS SELECT * FROM events; SELECT * FROM raw.copied

-- case: a table whose definition names no database may not be in the one that USE chose
-- dialect: mysql
-- incomplete: yes
USE hr; SELECT * FROM orders

-- case: a search path is followed in order
-- reads: raw.events orders
SET search_path TO raw, public; SELECT * FROM events, orders

-- case: a temporary table stays behind in its database
-- dialect: mysql
-- incomplete: yes
CREATE TEMPORARY TABLE salaries (id INT); USE hr; SELECT * FROM salaries

-- case: PostgreSQL's names may start with their database
-- reads: raw.events
SELECT * FROM shop.raw.events

-- case: a variable's value is read from tables
-- dialect: tsql
-- reads: orders salaries
-- unknown: salaries
DECLARE @n int = (SELECT MAX(id) FROM orders); SET @n = (SELECT MAX(id) FROM salaries)

-- case: a table variable is temporary
-- dialect: tsql
-- reads: orders
DECLARE @t TABLE (id int); INSERT INTO @t SELECT id FROM orders; SELECT * FROM @t

-- case: a variable cannot choose a table
-- dialect: snowflake
-- incomplete: yes
SET t = 'salaries'; SELECT * FROM TABLE($t)

-- case: a temporary function reads what its body reads
-- dialect: duckdb
-- reads: salaries
-- unknown: salaries
CREATE TEMP MACRO pay() AS TABLE SELECT * FROM salaries; SELECT * FROM pay()

-- case: a function's table may not be dropped from under it
-- dialect: duckdb
-- incomplete: yes
CREATE TEMP TABLE salaries (id INT); CREATE TEMP MACRO pay() AS (SELECT MAX(id) FROM salaries);
CREATE TEMP MACRO twice() AS pay() * 2; DROP TABLE salaries; SELECT twice()

-- case: nor may a view's
-- dialect: sqlite
-- incomplete: yes
CREATE TEMP TABLE salaries (id INT); CREATE TEMP VIEW v AS SELECT * FROM salaries; DROP TABLE salaries; SELECT * FROM v

-- case: a table that is dropped if it exists and then made is the script's own
-- reads: orders
-- writes: copied
DROP TABLE IF EXISTS copied; CREATE TABLE copied AS SELECT * FROM orders

-- case: unless it exists and is not granted
-- writes: salaries
-- unknown: salaries
DROP TABLE IF EXISTS salaries; CREATE TABLE salaries (id INT)
