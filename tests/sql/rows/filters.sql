-- Each must return a row from the rows generated for it, under every constraint of the schema in test_generate.py.

-- case: parents that only foreign keys ask for
SELECT * FROM lines

-- case: a range, a list and a pattern
SELECT 1 FROM orders o JOIN people p ON p.id = o.person_id
WHERE o.total BETWEEN 1000 AND 1001 AND o.status IN ('void', 'paid') AND p.email LIKE 'a_%@example.%' AND upper(p.land) = 'NO'

-- case: arithmetic between columns
SELECT 1 FROM orders o JOIN lines l ON l.order_id = o.id WHERE o.total - l.units * 2 > 500 AND l.units > o.total / 100

-- case: dates behind functions and offsets
SELECT 1 FROM orders
WHERE EXTRACT(YEAR FROM placed) = 2019 AND to_char(shipped, 'YYYY-MM') = '2019-04' AND shipped - placed::date > 10

-- case: the latest row within a validity range
WITH latest AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY person_id ORDER BY placed DESC) AS n FROM orders)
SELECT 1 FROM latest o JOIN tiers t ON t.person_id = o.person_id AND t.since <= o.placed AND o.placed < COALESCE(t.until, 'infinity')
WHERE n = 1 AND o.placed >= ${bizdate} - INTERVAL '7 days' AND o.placed < ${bizdate-6}

-- case: subqueries that must and must not match
SELECT 1 FROM people p
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.person_id = p.id AND o.total > 900)
  AND NOT EXISTS (SELECT 1 FROM tiers t WHERE t.person_id = p.id) AND p.boss IN (SELECT id FROM people WHERE land = 'SE')

-- case: an outer join that must not match
SELECT 1 FROM people p LEFT JOIN orders o ON o.person_id = p.id WHERE o.id IS NULL

-- case: a table joined to itself
SELECT 1 FROM orders a JOIN orders b ON b.person_id = a.person_id AND b.placed > a.placed AND b.id <> a.id

-- case: one key asked for in two places
SELECT 1 FROM people a, people b WHERE a.email = 'a' AND b.email = 'a' AND a.land = 'NO' AND b.boss IS NULL

-- case: a condition on an aggregate
SELECT person_id FROM orders WHERE NOT (status = 'new' OR shipped IS NOT NULL) GROUP BY 1 HAVING SUM(total) > 9999
