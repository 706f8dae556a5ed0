-- case: a child's amount
SELECT a.region, SUM(p.amount) FROM payments p JOIN orders o USING (order_id) JOIN accounts a USING (account_id) GROUP BY 1

-- case: children through outer joins
SELECT SUM(p.amount) FROM accounts a LEFT JOIN orders o USING (account_id) LEFT JOIN payments p ON p.order_id = o.order_id

-- case: a UNIQUE column that allows NULL
SELECT SUM(o.total), SUM(r.tax) FROM orders o FULL JOIN receipts r ON r.order_id = o.order_id

-- case: units times a looked-up price
SELECT SUM(l.units * (g.price - 1)) FROM lines l JOIN goods g USING (goods_id)

-- case: a fallback for a missing amount
SELECT SUM(COALESCE(p.amount, o.total)) FROM orders o LEFT JOIN payments p USING (order_id)

-- case: the days between two dates
SELECT AVG(r.refunded_on - o.placed_on) FROM orders o JOIN refunds r USING (order_id)

-- case: a tally under a condition on the parent
SELECT SUM(CASE WHEN o.currency = 'EUR' THEN 1 ELSE 0 END), COUNT(*) FROM orders o JOIN lines l USING (order_id)

-- case: aggregates that ignore repeats
SELECT MAX(o.total), COUNT(DISTINCT o.order_id), BOOL_OR(o.total > 1) FROM orders o JOIN lines l USING (order_id)

-- case: a count that only tests for a match
SELECT o.account_id FROM orders o JOIN lines l USING (order_id) GROUP BY 1 HAVING COUNT(o.order_id) > 0

-- case: the average of a group's one value
SELECT o.order_id, AVG(o.total) FROM orders o JOIN lines l USING (order_id) GROUP BY o.order_id

-- case: a looked-up name listed for each child
SELECT l.order_id, STRING_AGG(g.kind, ',' ORDER BY l.line_no) FROM lines l JOIN goods g USING (goods_id) GROUP BY 1

-- case: pairs counted on purpose
SELECT a.goods_id, b.goods_id, COUNT(*) FROM lines a JOIN lines b ON a.order_id = b.order_id GROUP BY 1, 2

-- case: a constant for the rest of a key
SELECT SUM(o.total) FROM orders o LEFT JOIN lines l ON l.order_id = o.order_id AND l.line_no = 1

-- case: a parameter for the rest of a key
SELECT SUM(o.total * x.rate) FROM orders o, rates x WHERE x.currency = o.currency AND x.day = ${bizdate}

-- case: a constant under CASE and FILTER
SELECT SUM(CASE WHEN l.line_no = 1 THEN o.total ELSE 0 END), SUM(o.total) FILTER (WHERE l.line_no = 1)
FROM orders o JOIN lines l USING (order_id)

-- case: a group for the rest of a key
SELECT l.line_no, SUM(o.total) FROM orders o LEFT JOIN lines l ON l.order_id = o.order_id GROUP BY l.line_no

-- case: a key in every option of OR
SELECT SUM(l.units) FROM lines l, goods g
WHERE (g.goods_id = l.goods_id AND g.kind = 'a') OR (l.goods_id = g.goods_id AND l.units > 3)

-- case: a key behind a cast and a shift
SELECT SUM(o.total) FROM orders o
JOIN accounts a ON CAST(a.account_id AS VARCHAR) = o.notes
LEFT JOIN rates x ON x.currency = o.currency AND x.day + INTERVAL 1 DAY = o.placed_on

-- case: a key as a row value
SELECT SUM(o.total) FROM orders o JOIN rates x ON (x.currency, x.day) = (o.currency, o.placed_on)

-- case: an amount shared out among its repeats
SELECT SUM(total / n) FROM (SELECT o.total, COUNT(*) OVER (PARTITION BY o.order_id) AS n FROM orders o JOIN lines l USING (order_id)) t

-- case: only the first repeat is counted
SELECT SUM(CASE WHEN n = 1 THEN total END) FROM (
  SELECT o.total, ROW_NUMBER() OVER (PARTITION BY o.order_id ORDER BY l.line_no) AS n FROM orders o JOIN lines l USING (order_id)
) t

-- case: repeats removed by DISTINCT
SELECT SUM(total) FROM (SELECT DISTINCT o.order_id, o.total FROM orders o JOIN lines l USING (order_id)) t

-- case: repeats removed by GROUP BY
SELECT SUM(total) FROM (SELECT o.order_id, MAX(o.total) AS total FROM orders o JOIN lines l USING (order_id) GROUP BY 1) t

-- case: a group by a key and what it decides
SELECT SUM(o.total) FROM orders o JOIN (SELECT account_id, region FROM accounts GROUP BY 1, 2) a USING (account_id)

-- case: a group by an expression
SELECT SUM(o.total) FROM orders o
JOIN (SELECT CAST(paid_at AS DATE) AS day FROM payments GROUP BY CAST(payments.paid_at AS DATE)) d ON d.day = o.placed_on

-- case: ROW_NUMBER in a CTE
WITH ranked AS (SELECT *, ROW_NUMBER() OVER w AS n FROM payments WINDOW w AS (PARTITION BY order_id ORDER BY attempt DESC))
SELECT SUM(o.total) FROM orders o LEFT JOIN ranked r ON r.order_id = o.order_id AND r.n <= 1

-- case: ROW_NUMBER tested after an outer join
WITH ranked AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY attempt) AS n FROM payments)
SELECT SUM(o.total) FROM orders o LEFT JOIN ranked r ON r.order_id = o.order_id WHERE r.n = 1 OR r.n IS NULL

-- case: RANK by the rest of a key
SELECT SUM(o.total) FROM orders o
JOIN (SELECT * FROM payments QUALIFY RANK() OVER (PARTITION BY order_id ORDER BY attempt DESC) = 1) p USING (order_id)

-- case: QUALIFY by an alias
SELECT SUM(o.total) FROM orders o
JOIN (SELECT order_id, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY attempt) AS n FROM payments QUALIFY n = 1) p USING (order_id)

-- case: DISTINCT ON
-- dialect: postgres
SELECT SUM(o.total) FROM orders o
JOIN (SELECT DISTINCT ON (order_id) * FROM payments ORDER BY order_id, attempt DESC) p USING (order_id)

-- case: DISTINCT over a window total
SELECT SUM(o.total), SUM(p.paid) FROM orders o
JOIN (SELECT DISTINCT order_id, SUM(amount) OVER (PARTITION BY order_id) AS paid FROM payments) p USING (order_id)

-- case: a window over groups
SELECT o.account_id, SUM(SUM(l.units)) OVER () FROM orders o JOIN lines l USING (order_id) GROUP BY 1

-- case: a lateral LIMIT 1
-- dialect: postgres
SELECT SUM(o.total), SUM(p.amount) FROM orders o
LEFT JOIN LATERAL (SELECT amount FROM payments p WHERE p.order_id = o.order_id ORDER BY attempt DESC LIMIT 1) p ON TRUE

-- case: a lateral total
-- dialect: tsql
SELECT SUM(o.total), SUM(p.paid) FROM orders o OUTER APPLY (SELECT SUM(amount) AS paid FROM payments p WHERE p.order_id = o.order_id) p

-- case: a single row
SELECT SUM(o.total / t.everything) FROM orders o, (SELECT SUM(total) AS everything FROM orders) t

-- case: deviations from a mean
SELECT SUM((o.total - t.mean) * (o.total - t.mean)) FROM orders o, (SELECT AVG(total) AS mean FROM orders) t

-- case: a join on MAX of the rest of a key
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
JOIN (SELECT order_id, MAX(attempt) AS attempt FROM payments GROUP BY 1) m ON m.order_id = p.order_id AND m.attempt = p.attempt

-- case: a join on MAX of a key
SELECT SUM(o.total), SUM(p.amount) FROM orders o
JOIN (SELECT order_id, MAX(payment_id) AS last FROM payments GROUP BY 1) m USING (order_id) JOIN payments p ON p.payment_id = m.last

-- case: a join only on MAX of a key
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
JOIN (SELECT MAX(payment_id) AS last FROM payments GROUP BY order_id) m ON p.payment_id = m.last

-- case: a correlated MAX
SELECT SUM(o.total * x.rate) FROM orders o JOIN rates x ON x.currency = o.currency
AND x.day = (SELECT MAX(day) FROM rates y WHERE y.currency = o.currency AND y.day <= o.placed_on)

-- case: IN the greatest keys
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
WHERE p.payment_id IN (SELECT MAX(payment_id) FROM payments GROUP BY order_id)

-- case: IN the greatest pairs
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
WHERE (p.order_id, p.attempt) IN (SELECT order_id, MAX(attempt) FROM payments GROUP BY order_id)

-- case: not below ALL the others
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
WHERE p.attempt >= ALL (SELECT attempt FROM payments q WHERE q.order_id = p.order_id)

-- case: no later row exists
SELECT SUM(o.total) FROM orders o JOIN payments p USING (order_id)
WHERE NOT EXISTS (SELECT 1 FROM payments q WHERE q.order_id = p.order_id AND q.attempt > p.attempt)

-- case: no later row joins
SELECT SUM(o.total) FROM orders o JOIN payments p ON p.order_id = o.order_id
LEFT JOIN payments q ON q.order_id = p.order_id AND q.attempt > p.attempt WHERE q.payment_id IS NULL

-- case: rows with no match
SELECT SUM(o.total) FROM orders o LEFT JOIN refunds r USING (order_id) WHERE r.amount IS NULL

-- case: semi, anti and ASOF joins
SELECT SUM(o.total) FROM orders o SEMI JOIN lines l USING (order_id) ANTI JOIN refunds r USING (order_id)
ASOF JOIN rates x ON x.currency = o.currency AND x.day <= o.placed_on

-- case: UNION of keys
SELECT SUM(o.total) FROM orders o JOIN (SELECT order_id FROM payments UNION SELECT order_id FROM refunds) u USING (order_id)

-- case: INTERSECT and EXCEPT
SELECT SUM(o.total) FROM orders o
JOIN (SELECT order_id FROM payments INTERSECT SELECT order_id FROM lines EXCEPT SELECT order_id FROM refunds) u USING (order_id)

-- case: UNION ALL of amounts
SELECT SUM(u.amount * x.rate / u.share) FROM (
  SELECT order_id, amount, attempt AS share FROM payments UNION ALL SELECT order_id, -amount, refund_id FROM refunds
) u JOIN orders o USING (order_id) JOIN rates x ON x.currency = o.currency AND x.day = o.placed_on

-- case: UNION ALL told apart by a tag
SELECT u.kind, SUM(o.total) FROM orders o JOIN (
  SELECT DISTINCT order_id, 'paid' AS kind FROM payments UNION ALL SELECT DISTINCT order_id, 'refunded' FROM refunds
) u USING (order_id) GROUP BY u.kind

-- case: a list of values
SELECT SUM(o.total) FROM orders o JOIN (VALUES ('EUR', 1), ('USD', 1)) v(currency, weight) USING (currency)

-- case: a FULL JOIN of totals is keyed by COALESCE
WITH paid AS (SELECT order_id, SUM(amount) AS amount FROM payments GROUP BY 1),
back AS (SELECT order_id, SUM(amount) AS amount FROM refunds GROUP BY 1),
units AS (SELECT order_id, SUM(units) AS units FROM lines GROUP BY 1),
net AS (
  SELECT COALESCE(p.order_id, b.order_id, u.order_id) AS order_id, p.amount AS paid, b.amount AS back
  FROM paid p FULL JOIN back b ON b.order_id = p.order_id FULL JOIN units u ON u.order_id = COALESCE(p.order_id, b.order_id)
)
SELECT SUM(o.total), SUM(COALESCE(paid, 0) - COALESCE(back, 0)) FROM orders o JOIN net USING (order_id)

-- case: a FULL JOIN of totals is keyed by USING
SELECT SUM(o.total) FROM orders o JOIN (
  SELECT order_id FROM (SELECT DISTINCT order_id FROM payments) p FULL JOIN (SELECT DISTINCT order_id FROM refunds) r USING (order_id)
) t USING (order_id)

-- case: a group for each element
SELECT word, SUM(o.total) FROM orders o, UNNEST(STRING_SPLIT(o.notes, ',')) AS u(word) GROUP BY word

-- case: a calendar
SELECT d.day, SUM(o.total) FROM GENERATE_SERIES(DATE '2024-01-01', DATE '2024-02-01', INTERVAL 1 DAY) d(day)
LEFT JOIN orders o ON o.placed_on <= d.day GROUP BY d.day

-- case: a half-open range
-- assumes: account_tiers
SELECT SUM(o.total) FROM orders o LEFT JOIN account_tiers t
ON t.account_id = o.account_id AND o.placed_on >= t.valid_from AND o.placed_on < COALESCE(t.valid_to, DATE '9999-12-31')

-- case: a closed range that ends the day before
-- assumes: account_tiers
SELECT SUM(o.total) FROM orders o JOIN account_tiers t
ON t.account_id = o.account_id AND o.placed_on BETWEEN t.valid_from AND t.valid_to - INTERVAL 1 DAY

-- case: a range around one day
-- assumes: account_tiers
WITH then_valid AS (SELECT * FROM account_tiers WHERE valid_from <= ${bizdate} AND (valid_to > ${bizdate} OR valid_to IS NULL))
SELECT SUM(o.total) FROM orders o JOIN then_valid USING (account_id)

-- case: a range that starts in ON and ends in WHERE
-- assumes: account_tiers
SELECT SUM(o.total) FROM orders o LEFT JOIN account_tiers t ON t.account_id = o.account_id AND o.placed_on >= t.valid_from
WHERE t.valid_to IS NULL OR o.placed_on < t.valid_to

-- case: a range made with LEAD
-- assumes: periods
WITH periods AS (SELECT *, LEAD(valid_from) OVER (PARTITION BY account_id ORDER BY valid_from) AS until FROM account_tiers)
SELECT SUM(o.total) FROM orders o
JOIN periods t ON t.account_id = o.account_id AND t.valid_from <= o.placed_on AND (t.until IS NULL OR o.placed_on < t.until)

-- case: a range with a surrogate key
-- assumes: dim_account
SELECT SUM(o.total) FROM orders o JOIN dim_account d USING (account_id)
WHERE o.placed_on >= d.effective_start_date AND o.placed_on < d.effective_end_date

-- case: the current version
-- assumes: account_tiers
SELECT SUM(o.total) FROM orders o LEFT JOIN account_tiers t ON t.account_id = o.account_id AND t.is_current

-- case: the current version with a surrogate key
-- assumes: dim_account
SELECT SUM(o.total) FROM orders o JOIN (SELECT * FROM dim_account WHERE current_flag = 'Y') d USING (account_id)

-- case: the version that never ends
-- assumes: dim_account
SELECT SUM(o.total) FROM orders o JOIN dim_account d USING (account_id) WHERE d.effective_end_date = DATE '9999-12-31'

-- case: bands
-- assumes: bands
SELECT SUM(o.total) FROM orders o JOIN bands b ON o.total >= b.low AND o.total < b.high

-- case: a temporary table of totals
CREATE TEMP TABLE paid AS SELECT order_id, SUM(amount) AS amount FROM payments GROUP BY order_id;
SELECT SUM(o.total) FROM orders o JOIN paid USING (order_id)

-- case: a temporary table filled once
CREATE TEMP TABLE paid (order_id INT, amount INT);
INSERT INTO paid SELECT order_id, SUM(amount) FROM payments GROUP BY order_id;
SELECT SUM(o.total) FROM orders o JOIN paid USING (order_id)

-- case: a view of totals
SELECT SUM(o.total), SUM(p.paid) FROM orders o JOIN order_payments p USING (order_id)

-- case: UPDATE to the same value whichever row matches
-- dialect: postgres
UPDATE orders o SET notes = 'paid' FROM payments p WHERE p.order_id = o.order_id

-- case: MERGE from totals
-- dialect: postgres
MERGE INTO orders o USING (SELECT order_id, SUM(amount) AS paid FROM payments GROUP BY 1) p ON p.order_id = o.order_id
WHEN MATCHED THEN UPDATE SET total = p.paid

-- case: a table without keys
-- missing: SUM(o.total) is right only if shipments has one row for each (order_id)
SELECT SUM(o.total) FROM orders o JOIN shipments s USING (order_id) WHERE s.carrier = 'post'

-- case: a key that no result depends on
SELECT SUM(s.cost) FROM orders o JOIN shipments s USING (order_id)

-- case: a snapshot's key includes its partition
-- dialect: hive
-- schema: lake
-- missing: users has one row for each (user_id, dt)
SELECT u.city, SUM(e.amount) FROM events e JOIN users u ON u.user_id = e.user_id AND u.dt = '${bizdate}'
WHERE e.dt = '${bizdate}' GROUP BY u.city

-- case: a temporary table filled twice
-- missing: paid has one row for each (order_id)
CREATE TEMP TABLE paid AS SELECT DISTINCT order_id FROM payments;
INSERT INTO paid SELECT DISTINCT order_id FROM refunds;
SELECT SUM(o.total) FROM orders o JOIN paid USING (order_id)

-- case: a recursive CTE
-- missing: how many rows of tree match
WITH RECURSIVE tree AS (
  SELECT account_id FROM accounts WHERE referrer_id IS NULL
  UNION ALL SELECT a.account_id FROM accounts a JOIN tree ON a.referrer_id = tree.account_id
)
SELECT SUM(o.total) FROM orders o JOIN tree USING (account_id)

-- case: the daily summary, with CTEs
-- dialect: postgres
-- assumes: account_tiers
DELETE FROM daily WHERE pay_day = ${bizdate};
INSERT INTO daily (pay_day, tier, gross, net)
WITH attempts AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY paid_at, payment_id) AS n FROM payments WHERE status = 'paid'
), back AS (SELECT order_id, SUM(amount) AS amount FROM refunds GROUP BY order_id)
SELECT CAST(p.paid_at AS DATE), t.tier, SUM(p.amount), SUM(p.amount - COALESCE(b.amount, 0))
FROM attempts p
JOIN orders o ON o.order_id = p.order_id
JOIN account_tiers t ON t.account_id = o.account_id AND p.paid_at >= t.valid_from AND (t.valid_to IS NULL OR p.paid_at < t.valid_to)
LEFT JOIN back b ON b.order_id = p.order_id
WHERE p.n = 1 AND p.paid_at >= ${bizdate} AND p.paid_at < ${bizdate+1}
GROUP BY 1, 2

-- case: the daily summary, with subqueries
-- dialect: sqlite
SELECT DATE(p.paid_at) AS pay_day,
  (SELECT tier FROM account_tiers t WHERE t.account_id = o.account_id AND t.valid_from <= p.paid_at ORDER BY valid_from DESC LIMIT 1) AS tier,
  SUM(p.amount - COALESCE((SELECT SUM(r.amount) FROM refunds r WHERE r.order_id = p.order_id), 0)) AS net
FROM payments p JOIN orders o ON o.order_id = p.order_id
WHERE p.attempt = (SELECT MIN(q.attempt) FROM payments q WHERE q.order_id = p.order_id AND q.status = 'paid')
GROUP BY 1, 2

-- case: the daily summary, as a ledger
WITH paid AS (SELECT * FROM payments WHERE status = 'paid' QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY attempt) = 1),
ledger AS (
  SELECT order_id, paid_at, amount FROM paid
  UNION ALL SELECT r.order_id, p.paid_at, -r.amount FROM refunds r JOIN paid p USING (order_id)
)
MERGE INTO daily d USING (
  SELECT paid_at::DATE AS pay_day, t.tier, SUM(amount) AS net FROM ledger JOIN orders o USING (order_id)
  ASOF JOIN account_tiers t ON t.account_id = o.account_id AND t.valid_from <= paid_at GROUP BY ALL
) s ON s.pay_day = d.pay_day AND s.tier = d.tier
WHEN MATCHED THEN UPDATE SET net = s.net
WHEN NOT MATCHED THEN INSERT (pay_day, tier, net) VALUES (s.pay_day, s.tier, s.net)

-- case: subtotals that share rows are added up only where they do not
WITH kinds AS (
  SELECT k.goods_id, o.currency, SUM(o.total) AS total
  FROM orders o JOIN (SELECT DISTINCT order_id, goods_id FROM lines) k USING (order_id) GROUP BY 1, 2)
SELECT goods_id, SUM(total) FROM kinds GROUP BY goods_id

-- case: subtotals that share rows are averaged
WITH kinds AS (
  SELECT k.goods_id, o.currency, SUM(o.total) AS total
  FROM orders o JOIN (SELECT DISTINCT order_id, goods_id FROM lines) k USING (order_id) GROUP BY 1, 2)
SELECT AVG(total) FROM kinds

-- case: a range that holds the moment
-- dialect: postgres
-- assumes: account_tiers
SELECT SUM(o.total) FROM orders o
JOIN account_tiers t ON t.account_id = o.account_id AND daterange(t.valid_from, t.valid_to) @> o.placed_on

-- case: a zipper table's periods end the day before the next
-- dialect: hive
-- schema: lake
-- assumes: user_history
SELECT h.city, SUM(e.amount) FROM events e
JOIN user_history h ON h.user_id = e.user_id AND e.dt BETWEEN h.start_dt AND h.end_dt WHERE e.dt = '2024-03-15' GROUP BY h.city

-- case: a spine of whole days, cast to dates
SELECT SUM(o.total) FROM GENERATE_SERIES(DATE '2024-01-01', DATE '2024-02-01', INTERVAL 1 DAY) d(day)
LEFT JOIN orders o ON o.placed_on = CAST(d.day AS DATE)
