-- A refund restates its order's pay day, up to 30 days later, so each run rebuilds that window.
DELETE FROM daily_order_summary
WHERE pay_date BETWEEN ${bizdate-30} AND ${bizdate};

INSERT INTO daily_order_summary (pay_date, tier, paid_orders, gross_revenue, refunded, net_revenue)
WITH successes AS (
  SELECT order_id, amount, paid_at,
         ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY paid_at, payment_id) AS nth
  FROM payments
  WHERE status = 'succeeded'
),
paid AS (
  -- Only an order's first success moved money, on whatever day it was retried.
  SELECT order_id, amount, paid_at
  FROM successes
  WHERE nth = 1 AND paid_at >= ${bizdate-30} AND paid_at < ${bizdate+1}
),
refunded AS (
  SELECT order_id, SUM(amount) AS amount
  FROM refunds
  GROUP BY order_id
)
SELECT CAST(p.paid_at AS DATE) AS pay_date,
       t.tier,
       COUNT(*) AS paid_orders,
       SUM(p.amount) AS gross_revenue,
       SUM(COALESCE(r.amount, 0)) AS refunded,
       SUM(p.amount - COALESCE(r.amount, 0)) AS net_revenue
FROM paid p
JOIN orders o ON o.order_id = p.order_id
-- The tier at the time of payment.
JOIN customer_tiers t
  ON t.customer_id = o.customer_id
 AND p.paid_at >= t.valid_from
 AND (t.valid_to IS NULL OR p.paid_at < t.valid_to)
LEFT JOIN refunded r ON r.order_id = p.order_id
GROUP BY CAST(p.paid_at AS DATE), t.tier;
