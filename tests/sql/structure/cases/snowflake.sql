CREATE TABLE raw (payload VARIANT, loaded_at TIMESTAMP_NTZ);

-- case: FLATTEN and paths
-- outcome: valid
SELECT r.payload:customer.id::int AS id, f.value:sku::string AS sku, f.index, g.value
FROM raw r, LATERAL FLATTEN(input => r.payload:items) f, TABLE(FLATTEN(f.value:tags)) g WHERE id > 0

-- case: aliases, QUALIFY and date parts
-- outcome: valid
SELECT id, DATEADD(day, -1, placed_at) AS before, DATEDIFF(month, before, CURRENT_DATE()), DATE_TRUNC(week, placed_at), IFF(amount > 0, 1, 0),
  LAST_DAY(placed_at, quarter), ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY placed_at) AS n, DIV0(amount, id), ZEROIFNULL(amount)
FROM orders QUALIFY n = 1

-- case: GROUP BY ALL and ordered aggregates
-- outcome: valid
SELECT status, LISTAGG(DISTINCT id, ',') WITHIN GROUP (ORDER BY id), ARRAY_AGG(OBJECT_CONSTRUCT('a', amount)), MEDIAN(amount) FROM orders GROUP BY ALL

-- case: a star with changes
-- outcome: valid
SELECT label FROM (SELECT * EXCLUDE (joined) RENAME (name AS label) FROM customers)

-- case: a merge
-- outcome: valid
MERGE INTO daily d USING (SELECT joined, tier FROM customers) s ON d.pay_day = s.joined AND d.tier = s.tier
WHEN MATCHED THEN UPDATE SET d.revenue = 0 WHEN NOT MATCHED THEN INSERT (pay_day, tier, revenue) VALUES (s.joined, tier, 0)

-- case: values by position, and a generator
-- outcome: valid
SELECT $1, column2, SEQ4() FROM (VALUES (1, 2)), TABLE(GENERATOR(ROWCOUNT => 3))

-- case: an unquoted name folds to upper case
-- outcome: error unknown_column
SELECT "amount" FROM orders

-- case: a table made from an expression without a name
-- outcome: error unnamed_column
CREATE TEMPORARY TABLE t AS SELECT amount * 2 FROM orders

-- case: a write to a view
-- outcome: error not_a_table
CREATE TEMPORARY VIEW v AS SELECT id FROM orders; DELETE FROM v
