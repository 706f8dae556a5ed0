-- Engines that cannot run in these tests. Each `gives` is model-written from memory, and was confirmed by neither the
-- engine nor its manual. So these cases guard against change, and do not prove a translation faithful.

-- case: T-SQL truncates, joins text with +, and ignores trailing spaces in LEN
-- dialect: tsql
-- gives: 3, 2, ab, 1, 2024-03-14, 2024-03-15
SELECT 7 / 2, CAST(2.7 AS INT), 'a' + 'b', LEN('a  '), DATEADD(day, -1, ${bizdate}), CONVERT(DATE, GETDATE() - 1)

-- case: T-SQL averages integers as integers, through a temporary table
-- dialect: tsql
-- gives: 1
SELECT customer_id INTO #ids FROM customers WHERE name IN ('ANA', 'bo');
SELECT AVG(customer_id) FROM #ids

-- case: Oracle has no empty string, and counts dates in days
-- dialect: oracle
-- gives: none, a, 2024-03-15 12:00:00, 2, 3.5
SELECT NVL('', 'none'), 'a' || NULL, ${bizdate} + 0.5, TRUNC(SYSDATE) - ${bizdate-1}, 7 / 2 FROM dual

-- case: Snowflake keeps a shifted date a date, and rounds a cast
-- dialect: snowflake
-- gives: 2024-03-14, 3, 3.5, 0
SELECT DATEADD(day, -1, ${bizdate})::VARCHAR, 2.5::INT, 7 / 2, DIV0(1, 0)

-- case: BigQuery divides integers exactly
-- dialect: bigquery
-- gives: 3.5, None, 2024-03-01
SELECT 7 / 2, SAFE_DIVIDE(1, 0), CAST(DATE_TRUNC(${bizdate}, MONTH) AS STRING)

-- case: Trino divides integers as integers
-- dialect: trino
-- gives: 3, 2024-03-14
SELECT 7 / 2, CAST(DATE_ADD('day', -1, ${bizdate}) AS VARCHAR)

-- case: ClickHouse pads an outer join with zeros
-- dialect: clickhouse
-- refused: no faithful translation
SELECT o.order_id FROM customers c LEFT JOIN orders o ON o.customer_id = c.customer_id

-- case: what Spark's dynamic overwrite keeps depends on a setting
-- dialect: spark
-- refused: partitionOverwriteMode
INSERT INTO by_region PARTITION (dt = 'a', region = 'EU') SELECT 1;
INSERT OVERWRITE TABLE by_region PARTITION (dt, region) SELECT 2, 'b', 'EU'

-- case: Spark's static mode replaces every partition
-- dialect: spark
-- gives: 2, b, EU
SET spark.sql.sources.partitionOverwriteMode=static;
INSERT INTO by_region PARTITION (dt = 'a', region = 'EU') SELECT 1;
INSERT OVERWRITE TABLE by_region PARTITION (dt, region) SELECT 2, 'b', 'EU'
