-- case: double quotes fall back to text, and aliases reach WHERE
-- outcome: valid
SELECT amount * 2 AS twice, MAX(id, 1), rowid, STRFTIME('%Y', placed_at), IIF(id, 1, 0) FROM orders WHERE status = "paid" AND twice > 1 AND status > 3

-- case: a CTE is recursive without saying so
-- outcome: valid
WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5) SELECT i FROM n

-- case: a column from any row of the group
-- outcome: note ungrouped_column
SELECT status, amount FROM orders GROUP BY status

-- case: YEAR
-- outcome: error unknown_function
SELECT YEAR(joined) FROM customers
