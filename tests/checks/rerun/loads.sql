-- Load scripts for the warehouse in tests/real_engines.py. `safe` is confirmed by running each twice on its real engine.

-- case: a plain append
-- dialects: postgres mysql duckdb sqlite
-- safe: no
INSERT INTO daily (sold, region, total)
SELECT sold, region, SUM(amount) FROM orders WHERE sold = ${bizdate} AND status = 'paid' GROUP BY sold, region

-- case: delete the day, then insert it, with a load timestamp
-- dialects: postgres mysql duckdb sqlite
-- safe: yes
DELETE FROM daily WHERE sold = ${bizdate};
INSERT INTO daily SELECT sold, region, SUM(amount), CURRENT_TIMESTAMP FROM orders WHERE sold = ${bizdate} GROUP BY 1, 2

-- case: an append that a key stops
-- dialects: postgres mysql duckdb sqlite
-- safe: no
INSERT INTO by_day (sold, total) SELECT sold, SUM(amount) FROM orders WHERE sold = ${bizdate} GROUP BY sold

-- case: the delete covers one day and the insert four
-- dialects: postgres mysql duckdb sqlite
-- safe: no
DELETE FROM daily WHERE sold = ${bizdate};
INSERT INTO daily (sold, total) SELECT sold, SUM(amount) FROM orders WHERE sold BETWEEN ${bizdate-3} AND ${bizdate} GROUP BY sold

-- case: the windows differ only in their edge
-- dialects: postgres mysql duckdb
-- safe: no
DELETE FROM daily WHERE sold > ${bizdate} - INTERVAL '3' DAY;
INSERT INTO daily (sold, total) SELECT sold, SUM(amount) FROM orders WHERE sold >= ${bizdate} - INTERVAL '3' DAY GROUP BY sold

-- case: the windows agree, though written differently
-- dialects: postgres mysql duckdb
-- safe: yes
DELETE FROM daily WHERE sold > ${bizdate-4} AND sold <= ${bizdate};
INSERT INTO daily (sold, total)
SELECT CAST(updated_at AS DATE), SUM(amount) FROM orders
WHERE updated_at >= ${bizdate} - INTERVAL '3' DAY AND updated_at < ${bizdate} + INTERVAL '1' DAY GROUP BY 1

-- case: the delete names one region and the insert all
-- dialects: postgres duckdb
-- safe: no
DELETE FROM daily WHERE sold = ${bizdate} AND region = 'EU';
INSERT INTO daily (sold, region, total) SELECT sold, region, SUM(amount) FROM orders WHERE sold = ${bizdate} GROUP BY 1, 2

-- case: rows are chosen by one date and deleted by another
-- dialects: postgres mysql
-- safe: no
DELETE FROM daily WHERE sold = ${bizdate};
INSERT INTO daily (sold, total) SELECT sold, SUM(amount) FROM orders WHERE DATE(updated_at) = ${bizdate} GROUP BY sold

-- case: the days that changed are rebuilt through a temporary table
-- dialects: postgres mysql duckdb sqlite
-- safe: yes
CREATE TEMPORARY TABLE touched AS SELECT DISTINCT sold FROM orders WHERE DATE(updated_at) = ${bizdate};
DELETE FROM daily WHERE sold IN (SELECT sold FROM touched);
INSERT INTO daily (sold, total) SELECT o.sold, SUM(o.amount) FROM orders o JOIN touched t ON t.sold = o.sold GROUP BY o.sold

-- case: truncate and reload
-- dialects: postgres mysql duckdb
-- safe: yes
TRUNCATE TABLE copies;
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders WHERE status <> 'void'

-- case: an increment
-- dialects: postgres duckdb sqlite
-- safe: no
UPDATE balances SET total = balances.total + s.spent
FROM (SELECT customer_id, SUM(amount) AS spent FROM orders WHERE sold = ${bizdate} GROUP BY 1) s
WHERE s.customer_id = balances.customer_id

-- case: an update from the source alone
-- dialects: postgres mysql duckdb sqlite
-- safe: yes
UPDATE balances SET total = (SELECT COALESCE(SUM(amount), 0) FROM orders o WHERE o.customer_id = balances.customer_id)

-- case: an increment through a join
-- dialects: mysql
-- safe: no
UPDATE balances b JOIN (SELECT customer_id, SUM(amount) AS spent FROM orders GROUP BY 1) s ON s.customer_id = b.customer_id
SET b.total = b.total + s.spent

-- case: an upsert that replaces
-- dialects: postgres duckdb sqlite
-- safe: yes
INSERT INTO by_day SELECT sold, SUM(amount), CURRENT_TIMESTAMP FROM orders WHERE sold = ${bizdate} GROUP BY sold
ON CONFLICT (sold) DO UPDATE SET total = excluded.total, loaded_at = excluded.loaded_at

-- case: an upsert that adds
-- dialects: postgres duckdb
-- safe: no
INSERT INTO balances SELECT customer_id, SUM(amount) FROM orders WHERE sold = ${bizdate} GROUP BY 1
ON CONFLICT (customer_id) DO UPDATE SET total = balances.total + excluded.total

-- case: an upsert whose key may be NULL
-- dialects: postgres sqlite
-- safe: no
INSERT INTO by_region SELECT sold, region, SUM(amount) FROM orders WHERE sold = ${bizdate} GROUP BY 1, 2
ON CONFLICT (sold, region) DO UPDATE SET total = excluded.total

-- case: an upsert whose key is kept from being NULL
-- dialects: postgres duckdb
-- safe: yes
INSERT INTO by_region SELECT sold, COALESCE(region, '-'), SUM(amount) FROM orders WHERE sold = ${bizdate} GROUP BY 1, 2
ON CONFLICT DO NOTHING

-- case: ON DUPLICATE KEY that replaces
-- dialects: mysql
-- safe: yes
INSERT INTO by_day SELECT sold, SUM(amount), NOW() FROM orders WHERE sold = ${bizdate} GROUP BY sold
ON DUPLICATE KEY UPDATE total = VALUES(total), loaded_at = NOW()

-- case: ON DUPLICATE KEY that adds
-- dialects: mysql
-- safe: no
INSERT INTO balances SELECT customer_id, amount FROM orders o WHERE sold = ${bizdate}
ON DUPLICATE KEY UPDATE total = total + o.amount

-- case: ON DUPLICATE KEY on a table without a key
-- dialects: mysql
-- safe: no
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders ON DUPLICATE KEY UPDATE amount = VALUES(amount)

-- case: REPLACE
-- dialects: mysql sqlite
-- safe: yes
REPLACE INTO by_day (sold, total) SELECT sold, SUM(amount) FROM orders WHERE sold >= ${bizdate-3} GROUP BY sold

-- case: INSERT IGNORE
-- dialects: mysql
-- safe: yes
INSERT IGNORE INTO balances SELECT customer_id, amount FROM orders WHERE DATE_FORMAT(sold, '%Y%m') = '${bizdate:%Y%m}'

-- case: a delete through a join, then an insert
-- dialects: mysql
-- safe: yes
DELETE c FROM copies c JOIN orders o ON o.order_id = c.order_id WHERE o.sold = ${bizdate};
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders WHERE sold = ${bizdate}

-- case: MERGE on a key
-- dialects: postgres duckdb
-- safe: yes
MERGE INTO names t USING customers s ON t.customer_id = s.customer_id
WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.customer_id, s.name)

-- case: MERGE with duplicate keys
-- dialects: postgres duckdb
-- safe: no
MERGE INTO names t USING (SELECT * FROM staged WHERE customer_id IS NOT NULL) s ON t.customer_id = s.customer_id
WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.customer_id, s.name)

-- case: MERGE with NULL keys
-- dialects: postgres duckdb
-- safe: no
MERGE INTO names t USING (SELECT customer_id, MAX(name) AS name FROM staged GROUP BY 1) s ON t.customer_id = s.customer_id
WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.customer_id, s.name)

-- case: MERGE from the latest row of each key, NULL included
-- dialects: postgres duckdb
-- safe: yes
MERGE INTO names t
USING (SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY name) AS n FROM staged) r WHERE n = 1) s
ON t.customer_id IS NOT DISTINCT FROM s.customer_id
WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.customer_id, s.name)

-- case: MERGE whose ON sees only today's rows of the target
-- dialects: postgres
-- safe: no
MERGE INTO copies t USING orders s ON t.order_id = s.order_id AND t.updated_at >= ${bizdate}
WHEN NOT MATCHED THEN INSERT VALUES (s.order_id, s.amount, s.updated_at)

-- case: insert what is not there yet
-- dialects: postgres mysql duckdb sqlite
-- safe: yes
INSERT INTO copies SELECT o.order_id, o.amount, o.updated_at
FROM orders o LEFT JOIN copies c ON c.order_id = o.order_id WHERE c.order_id IS NULL

-- case: insert what is not there yet, by a key that may be NULL
-- dialects: postgres mysql duckdb
-- safe: no
INSERT INTO names SELECT * FROM staged s WHERE NOT EXISTS (SELECT 1 FROM names n WHERE n.customer_id = s.customer_id)

-- case: a watermark that excludes its edge
-- dialects: postgres mysql duckdb
-- safe: yes
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders
WHERE updated_at > (SELECT COALESCE(MAX(updated_at), TIMESTAMP '2000-01-01 00:00:00') FROM copies)

-- case: a watermark that includes its edge
-- dialects: postgres mysql duckdb
-- safe: no
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders
WHERE updated_at >= (SELECT COALESCE(MAX(updated_at), TIMESTAMP '2000-01-01 00:00:00') FROM copies)

-- case: history that closes and opens only what changed
-- dialects: postgres duckdb
-- safe: yes
UPDATE history h SET valid_to = ${bizdate} FROM customers c
WHERE c.customer_id = h.customer_id AND h.valid_to IS NULL AND h.name <> c.name;
INSERT INTO history SELECT customer_id, name, ${bizdate}, NULL FROM customers c
WHERE NOT EXISTS (SELECT 1 FROM history h WHERE h.customer_id = c.customer_id AND h.valid_to IS NULL)

-- case: history that closes every open row
-- dialects: postgres mysql
-- safe: no
UPDATE history SET valid_to = ${bizdate} WHERE valid_to IS NULL;
INSERT INTO history SELECT customer_id, name, ${bizdate}, NULL FROM customers

-- case: only the second operand of a union escapes the delete
-- dialects: postgres duckdb
-- safe: no
DELETE FROM daily WHERE sold = ${bizdate};
INSERT INTO daily (sold, total)
SELECT sold, amount FROM orders WHERE sold = ${bizdate} AND status = 'paid'
UNION ALL SELECT sold, -amount FROM orders WHERE CAST(updated_at AS DATE) = ${bizdate} AND status = 'void'

-- case: only large groups are loaded
-- dialects: postgres
-- safe: no
INSERT INTO names SELECT customer_id, MAX(status) FROM orders GROUP BY customer_id HAVING COUNT(*) >= 3

-- case: a purge
-- dialects: postgres mysql
-- safe: yes
DELETE FROM orders WHERE sold < ${bizdate-30}

-- case: move old rows to an archive
-- dialects: postgres mysql
-- safe: yes
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders WHERE sold < ${bizdate-7};
DELETE FROM orders WHERE sold < ${bizdate-7}

-- case: the delete is wider than the insert
-- dialects: duckdb
-- safe: yes
DELETE FROM daily WHERE sold >= date_trunc('month', ${bizdate});
INSERT INTO daily BY NAME SELECT sold, SUM(amount) AS total FROM orders WHERE sold BETWEEN ${bizdate-3} AND ${bizdate} GROUP BY ALL

-- case: insert the difference of two sets, in which NULL equals NULL
-- dialects: postgres
-- safe: yes
INSERT INTO names SELECT customer_id, name FROM staged EXCEPT SELECT customer_id, name FROM names

-- case: overwrite a static partition
-- dialects: hive
-- safe: yes
INSERT OVERWRITE TABLE daily PARTITION (dt = '${bizdate:%Y%m%d}')
SELECT region, SUM(amount), current_timestamp() FROM orders WHERE sold = '${bizdate}' GROUP BY region

-- case: append to a static partition
-- dialects: hive
-- safe: no
INSERT INTO TABLE daily PARTITION (dt = '${bizdate}')
SELECT region, SUM(amount), NULL FROM orders WHERE to_date(updated_at) = '${bizdate}' GROUP BY region

-- case: overwrite dynamic partitions
-- dialects: hive
-- safe: yes
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT OVERWRITE TABLE daily PARTITION (dt)
SELECT region, SUM(amount), NULL, date_format(sold, 'yyyyMMdd') FROM orders
WHERE sold >= date_sub('${bizdate}', 1) GROUP BY region, sold

-- case: append to dynamic partitions
-- dialects: hive
-- safe: no
INSERT INTO by_region PARTITION (dt = '${bizdate}', region)
SELECT SUM(amount), region FROM orders WHERE datediff('${bizdate}', sold) = 1 GROUP BY region

-- case: overwrite a table with itself and the day's rows
-- dialects: hive
-- safe: no
INSERT OVERWRITE TABLE copies
SELECT * FROM copies UNION ALL SELECT order_id, amount, updated_at FROM orders WHERE sold = '${bizdate}'

-- case: overwrite a table with the latest of its own and the day's rows
-- dialects: hive
-- safe: yes
WITH known AS (SELECT * FROM copies UNION ALL SELECT order_id, amount, updated_at FROM orders WHERE sold = '${bizdate}')
INSERT OVERWRITE TABLE copies
SELECT order_id, amount, updated_at
FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) AS n FROM known) r WHERE n = 1

-- case: a running total kept in place
-- dialects: hive
-- safe: no
INSERT OVERWRITE TABLE balances
SELECT nvl(b.customer_id, s.customer_id), nvl(b.total, 0) + nvl(s.spent, 0)
FROM balances b FULL JOIN (SELECT customer_id, SUM(amount) AS spent FROM orders WHERE sold = '${bizdate}' GROUP BY customer_id) s
ON s.customer_id = b.customer_id

-- case: a running total built on yesterday's partition
-- dialects: hive
-- safe: yes
INSERT OVERWRITE TABLE daily PARTITION (dt = '${bizdate}')
SELECT region, SUM(total), NULL FROM (
  SELECT region, total FROM daily WHERE dt = '${bizdate-1}'
  UNION ALL SELECT region, amount FROM orders WHERE sold = '${bizdate}'
) u GROUP BY region

-- case: a running total built on every partition, today's included
-- dialects: hive
-- safe: no
INSERT OVERWRITE TABLE daily PARTITION (dt = '${bizdate}')
SELECT region, SUM(total), NULL FROM (
  SELECT region, total FROM daily WHERE dt <= '${bizdate}'
  UNION ALL SELECT region, amount FROM orders WHERE sold = '${bizdate}'
) u GROUP BY region

-- case: one scan that overwrites two tables
-- dialects: hive
-- safe: yes
FROM orders o
INSERT OVERWRITE TABLE copies SELECT o.order_id, o.amount, o.updated_at WHERE o.status = 'paid'
INSERT OVERWRITE TABLE balances SELECT o.customer_id, SUM(o.amount) GROUP BY o.customer_id

-- case: an upsert whose key is made NULL
-- dialects: postgres
-- safe: no
INSERT INTO by_region SELECT sold, NULLIF(status, 'void'), SUM(amount) FROM orders GROUP BY 1, 2
ON CONFLICT (sold, region) DO UPDATE SET total = excluded.total

-- case: an increment that small amounts round away
-- dialects: postgres
-- safe: no
INSERT INTO balances SELECT customer_id, FLOOR(SUM(amount) / 101) FROM orders GROUP BY 1
ON CONFLICT (customer_id) DO UPDATE SET total = balances.total + excluded.total

-- case: an increment in one arm of a CASE
-- dialects: postgres
-- safe: no
MERGE INTO balances b USING customers c ON c.customer_id = b.customer_id
WHEN MATCHED THEN UPDATE SET total = CASE c.name WHEN 'Bo' THEN 0 WHEN 'Ana' THEN b.total + 5 ELSE b.total END

-- case: an increment by the count of a condition
-- dialects: mysql
-- safe: no
INSERT INTO balances SELECT customer_id, SUM(status = 'void') FROM orders GROUP BY 1
ON DUPLICATE KEY UPDATE total = total + VALUES(total)

-- case: a joined delete names one status fewer than the insert
-- dialects: postgres duckdb
-- safe: no
DELETE FROM copies USING orders WHERE orders.order_id = copies.order_id AND orders.status = 'paid';
INSERT INTO copies SELECT order_id, amount, updated_at FROM orders WHERE status IN ('paid', 'void')

-- case: a guard looks for another date than the one that is written
-- dialects: postgres mysql
-- safe: no
INSERT INTO daily (sold, total) SELECT sold, amount FROM orders o
WHERE status = 'void' AND NOT EXISTS (SELECT 1 FROM daily d WHERE d.sold = DATE(o.updated_at))

-- case: a guard overlooks one region
-- dialects: postgres mysql
-- safe: no
INSERT INTO daily (sold, region, total) SELECT sold, region, amount FROM orders o WHERE region IS NOT NULL
AND NOT EXISTS (SELECT 1 FROM daily d WHERE d.sold = o.sold AND d.region = o.region AND d.region <> 'US')
