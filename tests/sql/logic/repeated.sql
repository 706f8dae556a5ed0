-- case: a parent's amount over its children
-- says: SUM(o.total) can count a row of orders more than once: the join on l.order_id = o.order_id can match several rows of lines
-- at: 1:8
SELECT SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id

-- case: two children of one parent
-- says: several rows of refunds
SELECT SUM(p.amount) FROM orders o JOIN payments p USING (order_id) LEFT JOIN refunds r USING (order_id)

-- case: the child is blamed, not the lookup behind it
-- says: several rows of lines
SELECT SUM(o.total) FROM goods g, lines l, orders o WHERE g.goods_id = l.goods_id AND l.order_id = o.order_id

-- case: one addend of a difference
SELECT SUM(o.total - COALESCE(r.amount, 0)) FROM orders o LEFT JOIN refunds r ON r.order_id = o.order_id

-- case: a difference that is then converted
SELECT SUM((o.total - r.amount) * x.rate)
FROM orders o JOIN refunds r ON r.order_id = o.order_id JOIN rates x ON x.currency = o.currency AND x.day = o.placed_on

-- case: a difference with a floor
SELECT SUM(GREATEST(o.total - r.amount, 0)) FROM orders o JOIN refunds r ON r.order_id = o.order_id

-- case: a list that another child multiplies
-- says: a row of payments
SELECT p.order_id, STRING_AGG(p.status, ',') FROM lines l JOIN payments p ON p.order_id = l.order_id GROUP BY 1

-- case: half of a key
SELECT SUM(o.total * x.rate) FROM orders o JOIN rates x ON x.currency = o.currency

-- case: a count of the parent
SELECT a.region, COUNT(a.account_id) FROM accounts a JOIN orders o ON o.account_id = a.account_id GROUP BY a.region

-- case: a count of combinations
SELECT COUNT(*) FROM payments p JOIN lines l ON l.order_id = p.order_id

-- case: an average weighted by accident
SELECT AVG(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id

-- case: a median weighted by accident
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id

-- case: a sum within one order
SELECT o.order_id, SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id GROUP BY o.order_id

-- case: an amount under a condition on the child
SELECT SUM(CASE WHEN p.status = 'paid' THEN o.total END) FROM orders o JOIN payments p ON p.order_id = o.order_id

-- case: a sum in HAVING
SELECT o.account_id FROM orders o JOIN lines l ON l.order_id = o.order_id GROUP BY 1 HAVING SUM(o.total) > 10

-- case: a join two CTEs below the sum
-- says: several rows of lines
WITH joined AS (SELECT o.total, o.account_id FROM orders o JOIN lines l ON l.order_id = o.order_id),
doubled AS (SELECT account_id, total * 2 AS twice FROM joined)
SELECT account_id, SUM(twice) FROM doubled GROUP BY account_id

-- case: a subtotal that is joined to detail again
-- says: a row of paid
WITH paid AS (SELECT order_id, SUM(amount) AS amount FROM payments GROUP BY order_id)
SELECT SUM(paid.amount) FROM paid JOIN lines l ON l.order_id = paid.order_id

-- case: a subquery grouped more finely than it is joined
-- says: one for each (order_id, status)
SELECT SUM(o.total) FROM orders o
JOIN (SELECT order_id, status FROM payments GROUP BY order_id, status) p ON p.order_id = o.order_id

-- case: DISTINCT that keeps a child's column
SELECT SUM(total) FROM (SELECT DISTINCT o.order_id, o.total, l.goods_id FROM orders o JOIN lines l USING (order_id)) t

-- case: MAX that carries the parent's amount into finer groups
SELECT SUM(total) FROM (
  SELECT o.order_id, l.goods_id, MAX(o.total) AS total FROM orders o JOIN lines l USING (order_id) GROUP BY 1, 2
) t

-- case: one branch of UNION ALL
SELECT SUM(amount) FROM (
  SELECT amount FROM refunds UNION ALL SELECT o.total FROM orders o JOIN lines l ON l.order_id = o.order_id
) t

-- case: UNION ALL of two sets of keys
SELECT SUM(o.total) FROM orders o
JOIN (SELECT DISTINCT order_id FROM payments UNION ALL SELECT DISTINCT order_id FROM refunds) u USING (order_id)

-- case: a window sum
SELECT SUM(o.total) OVER (PARTITION BY o.account_id) FROM orders o JOIN lines l ON l.order_id = o.order_id

-- case: a window's total summed again
-- shown: no
SELECT SUM(paid) FROM (SELECT SUM(amount) OVER (PARTITION BY order_id) AS paid FROM payments) t

-- case: RANK keeps ties
SELECT SUM(o.total) FROM orders o
JOIN (SELECT *, RANK() OVER (PARTITION BY order_id ORDER BY paid_at) AS r FROM payments) p ON p.order_id = o.order_id AND r = 1

-- case: ROW_NUMBER over a finer partition
SELECT SUM(o.total) FROM orders o JOIN (
  SELECT * FROM payments QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id, status ORDER BY attempt) = 1
) p ON p.order_id = o.order_id

-- case: the first two of each
SELECT SUM(o.total) FROM orders o JOIN (
  SELECT order_id, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY attempt) AS n FROM payments
) p ON p.order_id = o.order_id WHERE n < 3

-- case: a join on MAX of a column that is no key
SELECT SUM(o.total) FROM orders o JOIN payments p ON p.order_id = o.order_id
WHERE p.paid_at = (SELECT MAX(q.paid_at) FROM payments q WHERE q.order_id = p.order_id)

-- case: a key under OR
SELECT SUM(o.total) FROM orders o JOIN accounts a ON a.account_id = o.account_id OR a.referrer_id = o.account_id

-- case: two values for the rest of a key
SELECT SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id AND l.line_no IN (1, 2)

-- case: a key that a function blurs
SELECT SUM(o.total) FROM orders o JOIN rates x
ON x.currency = o.currency AND DATE_TRUNC('month', x.day) = DATE_TRUNC('month', o.placed_on)

-- case: a key pinned only for matched rows of another table
SELECT SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id
LEFT JOIN goods g ON g.goods_id = l.goods_id AND l.line_no = 1

-- case: NULL matches NULL in a UNIQUE column
-- shown: no
SELECT SUM(a.credit) FROM accounts a JOIN accounts b ON a.email IS NOT DISTINCT FROM b.email

-- case: a grand total of groups that overlap
SELECT l.line_no, SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id GROUP BY ROLLUP (l.line_no)

-- case: history with no range
-- suggests: half-open
SELECT SUM(o.total) FROM orders o JOIN account_tiers t ON t.account_id = o.account_id

-- case: history with only a start
SELECT SUM(o.total) FROM orders o JOIN account_tiers t ON t.account_id = o.account_id AND t.valid_from <= o.placed_on

-- case: history with a closed range
-- suggests: BETWEEN
SELECT SUM(o.total) FROM orders o
JOIN account_tiers t ON t.account_id = o.account_id AND o.placed_on BETWEEN t.valid_from AND t.valid_to

-- case: history with a range and no entity
SELECT SUM(o.total) FROM orders o JOIN account_tiers t ON t.valid_from <= o.placed_on AND o.placed_on < t.valid_to

-- case: history with a range, joined by something other than its entity
SELECT SUM(o.total) FROM orders o
JOIN account_tiers t ON t.tier = o.notes AND t.valid_from <= o.placed_on AND o.placed_on < t.valid_to

-- case: versions that are not current
SELECT SUM(o.total) FROM orders o JOIN account_tiers t ON t.account_id = o.account_id AND NOT t.is_current

-- case: history with a surrogate key and no range
SELECT SUM(o.total) FROM orders o JOIN dim_account d ON d.account_id = o.account_id

-- case: an array
-- says: for each element
-- shown: no
SELECT SUM(o.total) FROM orders o, UNNEST(STRING_SPLIT(o.notes, ',')) AS u(word)

-- case: an array in the select list
-- shown: no
SELECT SUM(total) FROM (SELECT total, UNNEST(STRING_SPLIT(notes, ',')) AS word FROM orders) t

-- case: a lateral view
-- dialect: spark
-- schema: lake
-- shown: no
SELECT SUM(amount) FROM events LATERAL VIEW EXPLODE(tags) t AS tag WHERE dt = '${bizdate}'

-- case: a lateral subquery
-- dialect: postgres
SELECT SUM(o.total) FROM orders o, LATERAL (SELECT amount FROM payments p WHERE p.order_id = o.order_id) p

-- case: the same latest row for every caller
-- dialect: postgres
SELECT SUM(p.amount) FROM lines l,
LATERAL (SELECT amount FROM payments p WHERE p.order_id = l.order_id ORDER BY attempt DESC LIMIT 1) p

-- case: a scalar subquery for each child
SELECT SUM(total) FROM (SELECT (SELECT o.total FROM orders o WHERE o.order_id = l.order_id) AS total FROM lines l) t

-- case: a sum in a correlated subquery
SELECT (SELECT SUM(o.total) FROM orders o JOIN lines l USING (order_id) WHERE o.account_id = a.account_id) FROM accounts a

-- case: a constant in the condition of a FULL JOIN filters nothing
-- also: wrong_join_column
-- shown: no
SELECT SUM(j.total) FROM goods g FULL JOIN (SELECT o.total, l.line_no FROM orders o JOIN lines l USING (order_id)) j
ON j.line_no = g.goods_id AND j.line_no = 1

-- case: a temporary table
CREATE TEMP TABLE joined AS SELECT o.total, l.units FROM orders o JOIN lines l ON l.order_id = o.order_id;
SELECT SUM(total) FROM joined

-- case: a view that joins
-- shown: no
SELECT SUM(total) FROM order_lines

-- case: UPDATE from a table with several matches
-- dialect: postgres
-- says: this UPDATE can match a row of orders
UPDATE orders o SET total = p.amount FROM payments p WHERE p.order_id = o.order_id

-- case: UPDATE with a join
-- dialect: mysql
UPDATE orders o JOIN payments p ON p.order_id = o.order_id SET o.total = p.amount

-- case: MERGE from a source with several matches
-- dialect: postgres
-- says: this MERGE can match a row of orders
MERGE INTO orders o USING payments p ON p.order_id = o.order_id WHEN MATCHED THEN UPDATE SET total = p.amount

-- case: history without keys or a range
-- dialect: hive
-- schema: lake
SELECT SUM(e.amount) FROM events e JOIN user_history h ON h.user_id = e.user_id WHERE e.dt = '${bizdate}'

-- case: subtotals that share rows are added up
-- says: can count a row of orders more than once
WITH kinds AS (
  SELECT k.goods_id, o.currency, SUM(o.total) AS total
  FROM orders o JOIN (SELECT DISTINCT order_id, goods_id FROM lines) k USING (order_id) GROUP BY 1, 2)
SELECT currency, SUM(total) FROM kinds GROUP BY currency
