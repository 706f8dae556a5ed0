CREATE TABLE logs (uid BIGINT, device STRUCT<os: STRING, build: INT>, items ARRAY<STRUCT<sku: STRING, qty: INT>>, attrs MAP<STRING, STRING>, dt STRING, hr INT) USING parquet PARTITIONED BY (dt, hr);

-- case: structs, maps and lateral views
-- outcome: valid
SELECT device.os, l.device.build, item.sku, pos, k, v, attrs['a'], items[0].qty + 1, items.sku
FROM logs l LATERAL VIEW OUTER POSEXPLODE(items) i AS pos, item LATERAL VIEW EXPLODE(attrs) a AS k, v WHERE dt = '2024-01-01'

-- case: generators in the select list
-- outcome: valid
SELECT sku, key FROM (SELECT INLINE(items) FROM logs) a, (SELECT EXPLODE(attrs) FROM logs) b

-- case: lambdas
-- outcome: valid
SELECT TRANSFORM(items, x -> x.qty * uid), AGGREGATE(items, 0, (total, x) -> total + x.qty), EXISTS(items, x -> x.qty > 1),
  FILTER(items, x -> x.sku = device.os), SIZE(items) FROM logs

-- case: a struct's star, and a star with exceptions
-- outcome: valid
SELECT os, uid FROM (SELECT device.*, * EXCEPT (attrs) FROM logs)

-- case: grouping by a member and by an alias
-- outcome: valid
SELECT device.os, DATE_FORMAT(dt, 'yyyy-MM') AS month, COLLECT_SET(uid), PERCENTILE_APPROX(hr, 0.5), COUNT(DISTINCT uid, hr) AS n
FROM logs GROUP BY device.os, month GROUPING SETS ((device.os, month), (month)) HAVING n > 1

-- case: an alias used further along the select list
-- outcome: valid
SELECT amount * 2 AS twice, twice + 1 FROM orders DISTRIBUTE BY twice SORT BY twice

-- case: its own functions
-- outcome: valid
SELECT DATE_ADD(joined, 1), DATEDIFF(joined, '2024-01-01'), DATEDIFF(DAY, joined, joined), NVL(name, ''), joined + 1,
  GET_JSON_OBJECT(name, '$.a'), FROM_UNIXTIME(id, 'yyyy'), NAMED_STRUCT('a', id).a, TRUNC(joined, 'MM'), INT(name),
  IF(id > 1, 'a', 'b'), TRY_CAST(name AS INT), REGEXP_EXTRACT(name, 'a', 0), TIMESTAMPADD(HOUR, 1, joined), joined - joined
FROM customers

-- case: a semi join offers only its left side
-- outcome: valid
SELECT amount FROM orders o LEFT SEMI JOIN payments p ON p.order_id = o.id

-- case: static and dynamic partitions
-- outcome: valid
INSERT OVERWRITE TABLE logs PARTITION (dt = '2024-01-01', hr) SELECT id, NULL, NULL, MAP('a', name), 1 FROM customers

-- case: an insert by name
-- outcome: valid
INSERT INTO daily BY NAME SELECT tier, 1 AS revenue, joined AS pay_day FROM customers

-- case: a temporary view
-- outcome: valid
CREATE OR REPLACE TEMPORARY VIEW paid AS SELECT order_id FROM payments; SELECT order_id FROM paid

-- case: a member that the struct lacks
-- outcome: error unknown_column
SELECT device.oss FROM logs

-- case: a member of an exploded element
-- outcome: error unknown_column
SELECT item.price FROM logs LATERAL VIEW EXPLODE(items) i AS item

-- case: one name for a map's two columns
-- outcome: error alias_arity
SELECT 1 FROM logs LATERAL VIEW EXPLODE(attrs) a AS k

-- case: the right side of a semi join
-- outcome: error unknown_qualifier
SELECT p.amount FROM orders o LEFT SEMI JOIN payments p ON p.order_id = o.id

-- case: a static partition also selected
-- outcome: error insert_arity
INSERT OVERWRITE TABLE logs PARTITION (dt = '2024-01-01', hr = 1) SELECT uid, device, items, attrs, hr FROM logs

-- case: an ordinary column in PARTITION
-- outcome: error not_a_partition
INSERT INTO logs PARTITION (uid = 1) SELECT device, items, attrs, dt, hr FROM logs

-- case: a key settles nothing
-- outcome: error ungrouped_column
SELECT id, name FROM customers GROUP BY id

-- case: a date compared with a number
-- outcome: error type_mismatch
SELECT 1 FROM customers WHERE joined > 20240101

-- case: the year of a number
-- outcome: error type_mismatch
SELECT YEAR(id) FROM orders

-- case: text written to a number
-- outcome: error type_mismatch
INSERT INTO daily SELECT joined, tier, name FROM customers

-- case: a condition summed
-- outcome: error type_mismatch
SELECT SUM(amount > 0) FROM orders

-- case: a row number in no order
-- outcome: error faulty_window
SELECT ROW_NUMBER() OVER (PARTITION BY status) FROM orders

-- case: DISTINCT sorted by another column
-- outcome: error order_by
SELECT DISTINCT status FROM orders ORDER BY amount

-- case: VARCHAR without a length
-- outcome: error foreign_syntax
SELECT CAST(id AS VARCHAR) FROM orders

-- case: text in arithmetic
-- outcome: risk implicit_cast
SELECT status * 2 FROM orders

-- case: PIVOT
-- outcome: unchecked
SELECT gold FROM (SELECT tier, id FROM customers) PIVOT (COUNT(id) FOR tier IN ('gold' AS gold))

-- case: ANY is an aggregate
-- outcome: valid
SELECT status, ANY(amount > 0) FROM orders GROUP BY status

-- case: a time window
-- outcome: valid
SELECT window.start, COUNT(*) FROM orders GROUP BY window(placed_at, '1 hour')

-- case: a star in MERGE that the source cannot fill
-- outcome: unchecked
MERGE INTO orders t USING payments s ON t.id = s.payment_id WHEN MATCHED THEN UPDATE SET *
