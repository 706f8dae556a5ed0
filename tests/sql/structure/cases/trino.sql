CREATE TABLE logs (uid BIGINT, tags ARRAY(VARCHAR), attrs MAP(VARCHAR, VARCHAR), device ROW(os VARCHAR));

-- case: UNNEST, rows and lambdas
-- outcome: valid
SELECT tag, n, k, v, device.os, TRANSFORM(tags, x -> x || device.os), ELEMENT_AT(attrs, 'a'), CARDINALITY(tags)
FROM logs CROSS JOIN UNNEST(tags) WITH ORDINALITY AS t (tag, n) CROSS JOIN UNNEST(attrs) AS a (k, v)

-- case: dates and aggregates
-- outcome: valid
SELECT DATE_TRUNC('month', placed_at) AS month, APPROX_DISTINCT(id), MAX_BY(status, placed_at), COUNT_IF(amount > 0), ARBITRARY(status)
FROM orders WHERE placed_at > DATE '2024-01-01' - INTERVAL '1' DAY AND DATE_DIFF('day', placed_at, NOW()) < 7
  AND DATE_FORMAT(placed_at, '%Y') = '2024' GROUP BY 1 ORDER BY month

-- case: a date compared with text
-- outcome: error type_mismatch
SELECT 1 FROM customers WHERE joined > '2024-01-01'

-- case: the greatest few values
-- outcome: valid
SELECT status, MAX(amount, 3) FROM orders GROUP BY status
