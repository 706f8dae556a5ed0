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

-- case: a compound assignment
-- outcome: valid
UPDATE o SET o.amount *= CASE WHEN id > 1 THEN 2 END + 1, customer_id += 1 FROM orders o WHERE id > 0

-- case: a compound assignment of an unknown column
-- outcome: error unknown_column
UPDATE orders SET amount += amout

-- case: writes of the first rows
-- outcome: valid
UPDATE TOP (10) orders SET status = 'old' WHERE id > 0;
DELETE TOP (10) FROM orders WHERE id > 0

-- case: a DELETE with two FROMs
-- outcome: valid
DELETE FROM orders FROM orders o JOIN customers c ON c.id = o.customer_id

-- case: a hint before the inserted columns
-- outcome: valid
INSERT INTO daily WITH (TABLOCK) (pay_day, tier, revenue) SELECT paid_on, 'all', amount FROM payments

-- case: a temporary table, dropped first if it is there
-- outcome: valid
IF OBJECT_ID('tempdb..#t') IS NOT NULL DROP TABLE #t
SELECT id INTO #t FROM orders
SELECT id FROM #t

-- case: an output named by a string
-- outcome: valid
SELECT q.total FROM (SELECT 'total' = SUM(amount) FROM orders) q

-- case: the parts of a string
-- outcome: valid
SELECT s.value FROM customers c CROSS APPLY STRING_SPLIT(c.name, ',') s

-- case: an unknown argument of a table function
-- outcome: error unknown_column
SELECT 1 FROM customers c CROSS APPLY STRING_SPLIT(c.nam, ',') s

-- case: an unknown column in OUTPUT
-- outcome: error unknown_column
DELETE FROM orders OUTPUT deleted.id, deleted.nope WHERE id = 1

-- case: a condition and the statements under it are checked
-- outcome: error unknown_column
IF EXISTS (SELECT 1 FROM orders) BEGIN DELETE FROM orders WHERE nothing = 1 END

-- case: a table variable has its columns
-- outcome: error unknown_column
DECLARE @t TABLE (id int PRIMARY KEY); SELECT nothing FROM @t

-- case: a sequence's name is no column
-- outcome: valid
UPDATE orders SET id = NEXT VALUE FOR dw.ids
