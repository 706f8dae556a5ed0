-- case: old joins and pseudo-columns
-- outcome: valid
SELECT c.name, NVL(o.amount, 0), DECODE(status, 'a', 1, 0), TRUNC(SYSDATE) - joined, ADD_MONTHS(joined, 1), TO_CHAR(joined, 'YYYY'), ROWNUM, ids.NEXTVAL
FROM customers c, orders o WHERE o.customer_id (+) = c.id AND joined > SYSDATE - 7 AND joined < TO_DATE('2024', 'YYYY')

-- case: its own aggregates
-- outcome: valid
SELECT status, MAX(amount) KEEP (DENSE_RANK LAST ORDER BY placed_at), LISTAGG(id, ',') WITHIN GROUP (ORDER BY id) FROM orders GROUP BY status
ORDER BY 1 FETCH FIRST 5 ROWS ONLY

-- case: an aggregate of aggregates
-- outcome: valid
SELECT MAX(SUM(amount)) FROM orders GROUP BY status

-- case: a hierarchy
-- outcome: valid
SELECT LEVEL, id FROM orders START WITH customer_id IS NULL CONNECT BY PRIOR id = customer_id UNION ALL SELECT 1, 2 FROM dual

-- case: a merge
-- outcome: valid
MERGE INTO daily d USING customers s ON (d.pay_day = s.joined) WHEN MATCHED THEN UPDATE SET d.revenue = 0 WHERE s.id > 0
WHEN NOT MATCHED THEN INSERT (d.pay_day, d.tier, d.revenue) VALUES (s.joined, s.tier, 0)

-- case: a TRUNCATE that keeps its storage
-- outcome: valid
TRUNCATE TABLE daily REUSE STORAGE
