-- case: the definition, with other aliases
SELECT o.paid_at, SUM(o.amount) AS revenue FROM orders o WHERE 'paid' = o.status GROUP BY 1
-- case: a narrower set of rows
SELECT SUM(amount) AS revenue FROM orders JOIN customers USING (customer_id) WHERE status IN ('paid') AND city = 'x' AND paid_at >= '2024-01-01'
-- case: the filter inside a CASE, rounded and guarded
SELECT ROUND(COALESCE(SUM(CASE WHEN status = 'paid' THEN amount ELSE 0 END), 0), 2) AS "Net Sales" FROM orders
-- case: the filter as FILTER, with a period
SELECT SUM(amount) FILTER (WHERE status = 'paid' AND paid_at > CURRENT_DATE - 7) AS revenue FROM orders
-- case: the filter in a CTE, and a sum of sums
WITH paid AS (SELECT * FROM orders WHERE status = 'paid'), own AS (SELECT customer_id, SUM(amount) AS t FROM paid GROUP BY 1)
SELECT c.city, SUM(own.t) AS revenue FROM customers c LEFT JOIN own USING (customer_id) GROUP BY 1
-- case: the filter in the ON of an outer join
SELECT c.city, SUM(o.amount) AS revenue FROM customers c LEFT JOIN orders o ON o.customer_id = c.customer_id AND o.status = 'paid' GROUP BY 1
-- case: the filter applied after grouping by it
SELECT SUM(t) AS revenue FROM (SELECT status, SUM(amount) AS t FROM orders GROUP BY status) s WHERE status = 'paid'
-- case: the filter in a semi-join
SELECT SUM(qty) AS units FROM items WHERE order_id IN (SELECT order_id FROM orders WHERE status = 'paid')
-- case: a stored total
SELECT SUM(revenue) AS revenue FROM daily
-- case: a view may apply the filter
SELECT SUM(amount) AS revenue FROM paid_orders
-- case: a temporary table may apply the filter
CREATE TEMP TABLE p AS SELECT * FROM orders WHERE status = 'paid'; SELECT SUM(amount) AS revenue FROM p
-- case: a value of one row
SELECT order_id, amount AS revenue FROM orders
-- case: a running total
SELECT paid_at, SUM(SUM(amount)) OVER (ORDER BY paid_at) AS revenue FROM orders GROUP BY 1
-- case: a step on the way
WITH s AS (SELECT SUM(discount) AS revenue FROM orders) SELECT revenue AS given_away FROM s
-- case: rows counted by their key, across a join
SELECT c.city, COUNT(o.order_id) AS order_count FROM customers c LEFT JOIN orders o USING (customer_id) GROUP BY 1
-- case: rows counted by a reference to them
SELECT sku, COUNT(DISTINCT order_id) AS order_count FROM items GROUP BY 1
-- case: rows counted as a sum of ones
SELECT SUM(1) AS order_count FROM orders
-- case: distinct values counted on the other side of the join
SELECT COUNT(DISTINCT c.customer_id) AS buyers FROM customers c JOIN orders o ON o.customer_id = c.customer_id WHERE o.is_test = FALSE
-- case: the same arithmetic, rearranged
SELECT 0.01 * SUM(amount) - SUM(discount / 100.0) AS margin FROM orders
-- case: an average as a sum over a count, under a stricter filter
SELECT 1.0 * SUM(amount) / NULLIF(COUNT(*), 0) AS basket FROM orders WHERE status = 'paid'
-- case: an exclusion in two parts
SELECT AVG(amount) AS basket FROM orders WHERE status <> 'void' AND status <> 'draft'
-- case: a ratio of two subqueries
SELECT 1.0 * (SELECT SUM(amount) FROM refunds) / (SELECT SUM(amount) FROM orders WHERE status = 'paid') AS refund_rate
-- case: a difference of rows that were joined first
SELECT SUM(o.amount - COALESCE(r.t, 0)) AS kept FROM orders o
LEFT JOIN (SELECT order_id, SUM(amount) AS t FROM refunds GROUP BY 1) r USING (order_id) WHERE o.status = 'paid'
-- case: the filter is missing
-- risk: counts only the rows where orders.status = 'paid'
SELECT SUM(amount) AS revenue FROM orders WHERE paid_at >= '2024-01-01'
-- case: another filter lets more through
-- risk: counts only the rows where orders.status = 'paid'
SELECT SUM(amount) AS 收入 FROM orders WHERE status <> 'void'
-- case: the filter is on a sibling only
-- risk: counts only the rows where
SELECT SUM(amount) AS revenue, SUM(amount) FILTER (WHERE status = 'paid') AS paid FROM orders
-- case: another column
-- risk: computes SUM(orders.discount), and the metric is SUM(orders.amount)
WITH s AS (SELECT SUM(discount) AS t FROM orders WHERE status = 'paid') SELECT t AS revenue FROM s
-- case: another aggregate
-- risk: computes MAX(orders.amount)
SELECT MAX(amount) AS netSales FROM orders WHERE status = 'paid'
-- case: another unit
-- risk: computes SUM(orders.amount) - SUM(orders.discount),
SELECT SUM(amount - discount) AS margin FROM orders
-- case: a count of the wrong rows
-- risk: computes COUNT(items.*)
SELECT COUNT(*) AS order_count FROM orders JOIN items USING (order_id)
-- case: a count of the wrong rows, by a key that repeats
-- risk: computes COUNT(items.*)
SELECT COUNT(o.order_id) AS order_count FROM orders o JOIN items i ON i.order_id = o.order_id
-- case: DISTINCT is missing
-- risk: computes COUNT(orders.*)
SELECT COUNT(customer_id) AS buyers FROM orders WHERE NOT is_test
-- case: a filter of its own
-- risk: the metric has no such filter
SELECT COUNT(CASE WHEN amount > 100 THEN 1 END) AS order_count FROM orders
-- case: half of an exclusion
-- risk: NOT IN ('draft', 'void')
SELECT AVG(amount) AS basket FROM orders WHERE status <> 'void'
-- case: a ratio upside down
-- risk: and the metric is SUM(refunds.amount) / SUM(orders.amount)
SELECT 1.0 * (SELECT SUM(amount) FROM orders WHERE status = 'paid') / (SELECT SUM(amount) FROM refunds) AS refund_rate
-- case: a load of a column with the name
-- risk: counts only the rows where
INSERT INTO daily SELECT CAST(paid_at AS DATE), SUM(amount) FROM orders GROUP BY 1
