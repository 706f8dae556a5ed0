-- Other right ways to write the demo's load.

-- case: an upsert, with the first success found by NOT EXISTS
INSERT INTO daily_order_summary
WITH firsts AS (
  SELECT p.order_id, p.amount, p.paid_at,
         (SELECT COALESCE(SUM(r.amount), 0) FROM refunds r WHERE r.order_id = p.order_id) AS refunded
  FROM payments p
  WHERE p.status = 'succeeded' AND p.paid_at::DATE BETWEEN ${bizdate} - 30 AND ${bizdate}
    AND NOT EXISTS (
      SELECT 1 FROM payments e
      WHERE e.order_id = p.order_id AND e.status = 'succeeded'
        AND (e.paid_at < p.paid_at OR (e.paid_at = p.paid_at AND e.payment_id < p.payment_id)))
)
SELECT f.paid_at::DATE, t.tier, COUNT(*), SUM(f.amount), SUM(f.refunded), SUM(f.amount - f.refunded)
FROM firsts f
JOIN orders o USING (order_id)
JOIN customer_tiers t ON t.customer_id = o.customer_id
 AND f.paid_at >= t.valid_from AND f.paid_at < COALESCE(t.valid_to, TIMESTAMP '9999-12-31')
GROUP BY 1, 2
ON CONFLICT (pay_date, tier) DO UPDATE SET paid_orders = excluded.paid_orders, gross_revenue = excluded.gross_revenue,
  refunded = excluded.refunded, net_revenue = excluded.net_revenue

-- case: a temporary table, QUALIFY and MERGE
CREATE TEMP TABLE firsts AS
SELECT order_id, amount, paid_at FROM payments WHERE status = 'succeeded'
QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY paid_at, payment_id) = 1;

MERGE INTO daily_order_summary d
USING (
  SELECT CAST(f.paid_at AS DATE) AS day, t.tier, COUNT(*) AS n, SUM(f.amount) AS gross, COALESCE(SUM(r.amount), 0) AS back
  FROM firsts f
  JOIN orders o ON o.order_id = f.order_id
  JOIN customer_tiers t ON t.customer_id = o.customer_id
   AND t.valid_from <= f.paid_at AND (t.valid_to > f.paid_at OR t.valid_to IS NULL)
  LEFT JOIN (SELECT order_id, SUM(amount) AS amount FROM refunds GROUP BY order_id) r ON r.order_id = f.order_id
  WHERE f.paid_at >= ${bizdate} - INTERVAL 30 DAY AND f.paid_at < ${bizdate} + INTERVAL 1 DAY
  GROUP BY 1, 2
) s ON d.pay_date = s.day AND d.tier = s.tier
WHEN MATCHED THEN UPDATE SET paid_orders = s.n, gross_revenue = s.gross, refunded = s.back, net_revenue = s.gross - s.back
WHEN NOT MATCHED THEN INSERT VALUES (s.day, s.tier, s.n, s.gross, s.back, s.gross - s.back)

-- case: aggregates for the first success, and an ASOF join for the tier
DELETE FROM daily_order_summary WHERE pay_date > ${bizdate-31} AND pay_date <= ${bizdate};

INSERT INTO daily_order_summary
WITH paid AS (
  SELECT order_id, MIN(paid_at) AS paid_at, ARG_MIN(amount, paid_at) AS amount
  FROM payments WHERE status = 'succeeded' GROUP BY order_id
  HAVING CAST(MIN(paid_at) AS DATE) BETWEEN ${bizdate-30} AND ${bizdate}
),
back AS (SELECT order_id, SUM(amount) AS amount FROM refunds GROUP BY order_id)
SELECT CAST(paid.paid_at AS DATE), t.tier, COUNT(*), SUM(paid.amount), COALESCE(SUM(back.amount), 0),
       SUM(paid.amount) - COALESCE(SUM(back.amount), 0)
FROM paid
JOIN orders ON orders.order_id = paid.order_id
LEFT JOIN back ON back.order_id = paid.order_id
ASOF JOIN customer_tiers t ON t.customer_id = orders.customer_id AND paid.paid_at >= t.valid_from
GROUP BY ALL
