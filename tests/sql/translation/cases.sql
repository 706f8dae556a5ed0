-- Each runs on the sample rows of tests/real_engines.py, both on its real engine and by translation.
-- `table` is compared after a write. `ordered` compares the order too.

-- case: division and remainder
-- dialects: postgres mysql hive duckdb sqlite
SELECT order_id, order_id / 2, units / 2, amount / 4, units % 3, ROUND(amount / 2, 2), -order_id / 2 FROM orders

-- case: a sum of bigints divides as a decimal, and a sum of integers does not
-- dialects: postgres
SELECT SUM(units) / 2, SUM(order_id) / 8, COUNT(*) / 2, (SELECT SUM(n) / 2 FROM (SELECT COUNT(*) AS n FROM orders) c),
  MAX(EXTRACT(DAY FROM sold) / 5), SUM(CASE WHEN units > 1 THEN 1 ELSE 0 END) / 2, FLOOR(MAX(order_id)) / 2
FROM orders

-- case: division by zero is NULL
-- dialects: mysql hive
SELECT amount / (units - units), order_id % 0, order_id DIV 2, amount DIV 2 FROM orders

-- case: division by zero fails
-- dialects: postgres
-- fails: yes
SELECT amount / units FROM orders

-- case: NULLs sort where the engine puts them
-- dialects: postgres mysql hive duckdb sqlite
-- ordered: yes
SELECT order_id, ROW_NUMBER() OVER (ORDER BY units DESC), SUM(amount) OVER (ORDER BY units) FROM orders ORDER BY units LIMIT 4

-- case: casts to integers round or truncate
-- dialects: postgres hive
SELECT CAST(amount AS INT), CAST(amount / 2 AS DECIMAL(8,2)), CAST(amount * 1.5 AS BIGINT), CAST(amount AS DECIMAL) FROM orders

-- case: text used as a number
-- dialects: mysql hive
SELECT order_id, note + 1, note > 5, order_id = '2', note * amount, COALESCE(units, 'none') FROM orders

-- case: text summed
-- dialects: mysql hive
SELECT SUM(note), COUNT(note), MAX(note) FROM orders WHERE order_id < 4

-- case: text cast to a number
-- dialects: mysql
SELECT CAST(note AS SIGNED), CAST(amount AS SIGNED), CAST(note AS DECIMAL(12,1)), (units > 1) + 1, SUM(units > 1) OVER () FROM orders

-- case: text cast to a number, or to NULL
-- dialects: hive
SELECT CAST(note AS INT), CAST(note AS DOUBLE), CAST(amount AS STRING), CAST(sold AS STRING) FROM orders

-- case: comparisons of text ignore case or do not
-- dialects: postgres mysql hive
SELECT COUNT(*), COUNT(DISTINCT region), SUM(CASE WHEN region LIKE 'e%' THEN 1 ELSE 0 END),
  SUM(CASE WHEN region NOT LIKE 'e%' THEN 1 ELSE 0 END), SUM(CASE WHEN status IN ('PAID') THEN 1 ELSE 0 END)
FROM orders WHERE region = 'EU' OR region <> 'us'

-- case: NULL in text and in extremes
-- dialects: postgres mysql hive
SELECT CONCAT(region, '-', order_id), CONCAT_WS('/', region, status), GREATEST(units, 3), LEAST(units, 3), NULLIF(units, 0) FROM orders

-- case: parts of text
-- dialects: postgres mysql hive
SELECT SUBSTRING(status, 0, 3), SUBSTRING(status, 2), SUBSTRING(status, -2, 5), LENGTH(note), UPPER(status), LPAD(status, 6, '*'),
  REPLACE(status, 'a', 'o'), TRIM(note), LEFT(status, 2), RIGHT(status, 1), POSITION('I' IN status), MD5(status)
FROM orders

-- case: a backslash escapes in LIKE
-- dialects: postgres mysql hive
SELECT order_id FROM orders WHERE note LIKE '%\_%'

-- case: a timestamp against a day
-- dialects: postgres mysql hive
SELECT order_id, updated_at <= '2024-03-15', updated_at BETWEEN '2024-03-14' AND '2024-03-15', sold = ${bizdate} FROM orders

-- case: dates in PostgreSQL
-- dialects: postgres
SELECT sold - 1, sold + INTERVAL '1 month', ${bizdate} - sold, DATE_TRUNC('week', updated_at), TO_CHAR(updated_at, 'YYYY-MM-DD HH24'),
  EXTRACT(DOW FROM sold), EXTRACT(EPOCH FROM updated_at), updated_at::date::text, '20240301'::date, TO_DATE('20240301', 'YYYYMMDD')
FROM orders

-- case: dates in MySQL
-- dialects: mysql
SELECT DATE_SUB(sold, INTERVAL 1 DAY), CONCAT(DATE_ADD(sold, INTERVAL 1 MONTH), ''), DATEDIFF(updated_at, '2024-03-01'), DAYOFWEEK(sold),
  DATE_FORMAT(updated_at, '%Y%m%d %H:%i'), sold = '20240315', sold < '2024-03-15 10:00:00', LAST_DAY(sold), YEAR(sold), sold - 1,
  TIMESTAMPDIFF(HOUR, sold, updated_at), DATE_SUB('2024-03-15', INTERVAL 1 DAY), LEFT(updated_at, 7), sold = 20240315
FROM orders

-- case: dates in Hive
-- dialects: hive
SELECT concat(date_add(sold, 1), ''), date_sub(updated_at, 1), datediff(updated_at, '2024-03-01'), date_format(sold, 'yyyyMMdd'),
  add_months(sold, 1), trunc(sold, 'MM'), to_date(updated_at), substr(updated_at, 1, 10), dayofweek(sold), last_day(sold),
  unix_timestamp(updated_at), from_unixtime(unix_timestamp('20240301', 'yyyyMMdd'), 'yyyy-MM-dd'), year(updated_at), hour(updated_at),
  pmod(units, 3), regexp_replace(sold, '-', '')
FROM orders

-- case: patterns and arrays in Hive
-- dialects: hive
SELECT o.order_id, part, size(split(note, '-')), note RLIKE '^[0-9]+$', regexp_extract(note, '([0-9]+)', 1), get_json_object('{"a": 1}', '$.a')
FROM orders o LATERAL VIEW explode(split(note, '-')) parts AS part

-- case: patterns and rows in PostgreSQL
-- dialects: postgres
SELECT DISTINCT ON (customer_id) customer_id, note ~ '^\d+$', REGEXP_REPLACE(status, '[a-z]', '*'), SPLIT_PART(note, '-', 2),
  status = ANY (ARRAY['void']), status || units, COUNT(*) FILTER (WHERE units > 1) OVER ()
FROM orders ORDER BY customer_id, units DESC

-- case: groups, sets and recursion
-- dialects: postgres mysql duckdb sqlite
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3)
SELECT i, COUNT(o.order_id), AVG(o.order_id * 3) FROM n LEFT JOIN orders o ON o.customer_id = i AND o.sold >= ${bizdate} GROUP BY i

-- case: an insert rounds or truncates to the column
-- dialects: postgres mysql hive
-- table: balances
INSERT INTO balances SELECT order_id + 10.6, amount / 2 FROM orders

-- case: an upsert meets its own rows one at a time
-- dialects: mysql
-- table: balances
INSERT INTO balances SELECT customer_id, amount FROM orders ORDER BY order_id ON DUPLICATE KEY UPDATE total = total * 2 + VALUES(total)

-- case: the last of two replacing rows wins
-- dialects: mysql
-- table: balances
REPLACE INTO balances VALUES (1, 5), (2, 6), (2, 7)

-- case: the first of two ignored rows wins
-- dialects: mysql
-- table: balances
INSERT IGNORE INTO balances VALUES (1, 5), (2, 6), (2, 7)

-- case: an assignment sees the ones before it, or does not
-- dialects: mysql postgres
-- table: balances
UPDATE balances SET total = total + 1, customer_id = total

-- case: a delete with a limit
-- dialects: mysql
-- table: customers
DELETE FROM customers ORDER BY name DESC LIMIT 2

-- case: a conditional upsert
-- dialects: postgres duckdb
-- table: balances
INSERT INTO balances AS b VALUES (1, 5), (2, 6) ON CONFLICT (customer_id) DO UPDATE SET total = excluded.total WHERE b.total < excluded.total

-- case: an upsert may not touch a row twice
-- dialects: postgres
-- fails: yes
INSERT INTO balances SELECT customer_id, amount FROM orders ON CONFLICT (customer_id) DO UPDATE SET total = excluded.total

-- case: a merge may not touch a row twice
-- dialects: postgres
-- fails: yes
MERGE INTO balances b USING orders o ON o.customer_id = b.customer_id WHEN MATCHED THEN UPDATE SET total = o.amount

-- case: NOT NULL holds
-- dialects: postgres mysql duckdb sqlite
-- fails: yes
INSERT INTO balances SELECT order_id + 10, units FROM orders

-- case: a temporary table with its own definition
-- dialects: postgres mysql duckdb sqlite
DROP TABLE IF EXISTS spent;
CREATE TEMPORARY TABLE spent (customer_id INT, total DECIMAL(10,1));
INSERT INTO spent SELECT customer_id, SUM(amount) FROM orders WHERE order_id IN (1, 4) GROUP BY 1;
SELECT * FROM spent

-- case: an overwrite keeps the partitions that it does not write
-- dialects: hive
-- table: by_region
INSERT INTO by_region PARTITION (dt = 'a', region) SELECT amount, region FROM orders WHERE region IN ('EU', 'US');
INSERT INTO by_region PARTITION (dt = 'b', region = 'EU') SELECT 1;
INSERT INTO by_region PARTITION (dt = 'c', region = 'EU') SELECT 2;
INSERT OVERWRITE TABLE by_region PARTITION (dt = 'a', region) SELECT 9.9, 'US';
INSERT OVERWRITE TABLE by_region PARTITION (dt = 'c', region = 'EU') SELECT units FROM orders WHERE false

-- case: a primary key stands for its table's other columns
-- dialects: postgres mysql
SELECT c.name, COUNT(*) FROM customers c JOIN orders o USING (customer_id) GROUP BY c.customer_id

-- case: an insert may give fewer values than there are columns
-- dialects: postgres
-- table: copies
INSERT INTO copies SELECT order_id, amount FROM orders

-- case: WEEKDAY counts from Monday as 0
-- dialects: mysql
SELECT WEEKDAY(sold), 2 * WEEKDAY(updated_at), WEEKDAY('2024-03-17'), DATE_SUB(sold, INTERVAL WEEKDAY(sold) DAY) FROM orders

-- case: INITCAP starts a word after anything but a letter or a digit
-- dialects: postgres
SELECT INITCAP(status), INITCAP(region), INITCAP('o''neil mc-DONALD 3rd_x'), INITCAP('') FROM orders
