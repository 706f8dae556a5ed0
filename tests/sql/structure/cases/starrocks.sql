-- case: UNNEST, with and without a name
-- outcome: valid
SELECT id, unnest, t.part FROM customers, UNNEST(SPLIT(name, ',')), UNNEST(SPLIT(tier, ',')) AS t (part)

-- case: QUALIFY and lambdas
-- outcome: valid
SELECT id, ARRAY_MAP(x -> x + id, [1, 2]), DATE_TRUNC('month', placed_at), DATE_DIFF('day', placed_at, NOW()) FROM orders
QUALIFY ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY placed_at DESC) = 1

-- case: a column beside a key
-- outcome: error ungrouped_column
SELECT status, amount FROM orders GROUP BY status
