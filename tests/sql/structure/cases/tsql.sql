-- case: TOP, APPLY and date parts
-- outcome: valid
SELECT TOP 10 c.[name], total = l.amount, DATEADD(dd, -1, GETDATE()), DATEDIFF(day, joined, GETDATE()), DATEPART(weekday, joined),
  ISNULL(tier, '') + N' ' + name, CONVERT(VARCHAR(8), joined, 112), IIF(id > 1, 1, 0), EOMONTH(joined), DATENAME(month, joined)
FROM dbo.Customers c WITH (NOLOCK) OUTER APPLY (SELECT TOP 1 amount FROM orders o WHERE o.customer_id = c.id ORDER BY o.id) l ORDER BY total

-- case: a temporary table
-- outcome: valid
SELECT order_id, SUM(amount) AS total INTO #paid FROM payments GROUP BY order_id;
CREATE TABLE #seen (n INT IDENTITY, id BIGINT);
INSERT INTO #seen SELECT order_id FROM #paid;
UPDATE o SET o.amount = p.total FROM orders o JOIN #paid p ON p.order_id = o.id

-- case: a delete through a CTE
-- outcome: valid
WITH ranked AS (SELECT ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY paid_on) AS n FROM payments) DELETE FROM ranked WHERE n > 1

-- case: a merge
-- outcome: valid
MERGE INTO daily AS d USING (SELECT joined, tier FROM customers) AS s (day_, tier) ON d.pay_day = s.day_
WHEN NOT MATCHED BY TARGET THEN INSERT (pay_day, tier, revenue) VALUES (s.day_, s.tier, 0) WHEN NOT MATCHED BY SOURCE THEN DELETE

-- case: ordered text and paging
-- outcome: valid
SELECT status, STRING_AGG(CAST(id AS VARCHAR(9)), ',') WITHIN GROUP (ORDER BY id), COUNT_BIG(*), STDEV(amount) FROM orders GROUP BY status
ORDER BY status OFFSET 5 ROWS FETCH NEXT 5 ROWS ONLY

-- case: an alias in GROUP BY
-- outcome: error unknown_column
SELECT YEAR(joined) AS y FROM customers GROUP BY y

-- case: LIMIT
-- outcome: error foreign_syntax
SELECT id FROM orders LIMIT 1

-- case: FOR JSON makes one value of several columns
-- outcome: valid
SELECT (SELECT id, status FROM orders FOR JSON PATH) AS document

-- case: a limited delete
-- outcome: valid
DELETE TOP (10) FROM orders WHERE id = 1

-- case: a temporary table from a union
-- outcome: valid
SELECT id INTO #ids FROM orders UNION SELECT id FROM customers; SELECT id FROM #ids
