-- case: its own aggregates and dates
-- outcome: valid
INSERT INTO daily (pay_day, tier, revenue)
SELECT DATE_TRUNC(placed_at, 'day') AS d, status, BITMAP_UNION_COUNT(TO_BITMAP(id)) + PERCENTILE_APPROX(amount, 0.5) FROM orders
WHERE placed_at >= DATE_SUB(CURDATE(), INTERVAL 7 DAY) AND DATE_FORMAT(placed_at, '%Y') = '2024' GROUP BY d, status

-- case: a lateral view
-- outcome: valid
SELECT id, part FROM customers LATERAL VIEW EXPLODE_SPLIT(name, ',') t AS part

-- case: an overwrite of named partitions
-- outcome: valid
INSERT OVERWRITE TABLE daily PARTITION (p202401) SELECT joined, tier, 0 FROM customers

-- case: a labelled load with join hints
-- outcome: valid
INSERT INTO daily WITH LABEL nightly (pay_day, tier, revenue) SELECT paid_on, c.tier, p.amount
FROM payments p JOIN [shuffle] orders o ON o.id = p.order_id JOIN [broadcast] customers c ON c.id = o.customer_id

-- case: a DELETE from one partition
-- outcome: valid
DELETE FROM daily PARTITION p1 WHERE tier = 'gold'

-- case: a CTE named label
-- outcome: valid
INSERT INTO daily WITH label (d) AS (SELECT paid_on FROM payments) SELECT d, 'all', 0 FROM label
