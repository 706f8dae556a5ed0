CREATE TABLE hits (userId UInt64, at DateTime, url LowCardinality(String), tags Array(String), goals Nested(id UInt32, price Float64), day Date MATERIALIZED toDate(at)) ENGINE = MergeTree ORDER BY userId;

-- case: aliases reach everywhere, even backwards
-- outcome: valid
WITH 10 AS least SELECT n * 2, uniqExactIf(userId, url != '') AS n, toStartOfDay(at) AS at, quantile(0.5)(userId), argMax(url, at)
FROM hits FINAL PREWHERE userId > least GROUP BY at HAVING n > least ORDER BY at WITH FILL LIMIT 1 BY at

-- case: ARRAY JOIN and nested columns
-- outcome: valid
SELECT tag, g.id, goals.price, arrayMap(x -> x || url, tags), arrayJoin(tags) FROM hits ARRAY JOIN tags AS tag, goals AS g

-- case: combinators aggregate
-- outcome: valid
SELECT url, sumIf(userId, day > today() - 7), groupArray(at), countMerge(userId), any(tags), topK(3)(userId) FROM hits GROUP BY url WITH TOTALS

-- case: IN a CTE, and a scalar subquery by name
-- outcome: valid
WITH active AS (SELECT userId FROM hits), (SELECT max(at) FROM hits) AS latest SELECT count() FROM hits WHERE userId IN active AND at = latest

-- case: a star leaves out materialized columns
-- outcome: valid
INSERT INTO hits SELECT * FROM hits

-- case: names keep their case
-- outcome: error unknown_column
SELECT userid FROM hits

-- case: a limit for each key, and one for all
-- outcome: valid
SELECT id, status FROM orders ORDER BY amount DESC LIMIT 2 BY status, customer_id LIMIT 100
