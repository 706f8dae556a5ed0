-- case: friendly SQL
-- outcome: valid
FROM orders SELECT status, amount * 2 AS twice, twice + 1, COUNT() AS n, LIST(id ORDER BY id), ARG_MAX(id, placed_at), WHERE twice > 0 GROUP BY ALL ORDER BY ALL

-- case: lists, structs and methods
-- outcome: valid
SELECT [x + 1 FOR x IN [1, 2] IF x > id], LIST_TRANSFORM([1], lambda y: y + id), {'a': id}.a, name.upper(), name[1:2], STRFTIME(joined, '%Y'),
  STRUCT_PACK(k := id), DATE_DIFF('day', joined, TODAY()), * EXCLUDE (tier) FROM customers

-- case: a union by name, and an upsert
-- outcome: valid
INSERT INTO daily BY NAME SELECT joined AS pay_day, tier FROM customers UNION ALL BY NAME SELECT 1 AS revenue
ON CONFLICT DO UPDATE SET revenue = revenue + excluded.revenue

-- case: a key settles nothing
-- outcome: error ungrouped_column
SELECT id, name FROM customers GROUP BY id

-- case: a temporary table by its full name
-- outcome: valid
CREATE TEMP TABLE a AS FROM orders;
SELECT x.id FROM temp.a x, temp.main.a y

-- case: the name that a repeated column gets
-- outcome: unchecked
SELECT id_1 FROM (SELECT * FROM orders o JOIN customers c ON c.id = o.customer_id)
