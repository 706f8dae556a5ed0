-- case: a grouped load through CTEs
-- outcome: valid
INSERT INTO daily (pay_day, tier, revenue)
WITH paid AS (SELECT order_id, MIN(paid_on) AS pay_day, SUM(amount) AS total FROM payments GROUP BY order_id)
SELECT p.pay_day, COALESCE(c.tier, 'none'), SUM(p.total)
FROM paid p JOIN orders o ON o.id = p.order_id LEFT JOIN customers c ON c.id = o.customer_id
GROUP BY p.pay_day, COALESCE(c.tier, 'none')

-- case: a group key matches however it is qualified
-- outcome: valid
SELECT UPPER(o.status), COUNT(*) FROM orders o GROUP BY UPPER(status) HAVING SUM(amount) > 0 ORDER BY 2 DESC

-- case: a window over an aggregate
-- outcome: valid
SELECT status, SUM(amount) / SUM(SUM(amount)) OVER () AS share, RANK() OVER (ORDER BY COUNT(*)) FROM orders GROUP BY status

-- case: a named window
-- outcome: valid
SELECT SUM(amount) OVER w FROM orders WINDOW w AS (PARTITION BY customer_id ORDER BY placed_at)

-- case: USING merges a column
-- outcome: valid
SELECT amount, id, payment_id FROM orders JOIN payments USING (amount)

-- case: a star over USING has the column once
-- outcome: valid
SELECT * FROM orders JOIN customers USING (id) UNION ALL SELECT 1, 2, 'a', 3, NULL, 'b', 'c', NULL

-- case: an inner column hides an outer one
-- outcome: valid
SELECT id FROM customers c WHERE EXISTS (SELECT 1, 2 FROM orders WHERE customer_id = c.id AND id > 5 AND tier = 'gold')

-- case: an output name settles ORDER BY
-- outcome: valid
SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id ORDER BY id

-- case: a recursive CTE
-- outcome: valid
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT i FROM n

-- case: a CTE may be named after the table that it reads
-- outcome: valid
WITH orders AS (SELECT id AS k FROM orders) SELECT k FROM orders

-- case: a row compared with a subquery
-- outcome: valid
SELECT id FROM orders WHERE (id, amount) IN (SELECT order_id, amount FROM payments)

-- case: a join in parentheses
-- outcome: valid
SELECT c.name, p.rate FROM customers c LEFT JOIN (orders o JOIN payments p ON p.order_id = o.id) ON o.customer_id = c.id

-- case: quoted dates and numbers take their context's type
-- outcome: valid
SELECT id FROM orders WHERE placed_at BETWEEN '2024-01-01' AND '2024-02-29 10:00:00' AND amount > '10'

-- case: a set operation sorted by name
-- outcome: valid
(SELECT id AS k FROM orders ORDER BY amount LIMIT 1) UNION SELECT id FROM customers ORDER BY k

-- case: a misspelled table
-- outcome: error unknown_table
SELECT amount FROM ordres

-- case: a misspelled column
-- outcome: error unknown_column
SELECT amout FROM orders

-- case: a column that a subquery does not pass on
-- outcome: error unknown_column
SELECT q.status FROM (SELECT id FROM orders) q

-- case: an alias in WHERE
-- outcome: error unknown_column
SELECT amount * 2 AS twice FROM orders WHERE twice > 1

-- case: USING a column of one side
-- outcome: error unknown_column
SELECT 1 FROM orders JOIN payments USING (status)

-- case: a table hidden by its alias
-- outcome: error unknown_qualifier
SELECT orders.id FROM orders o

-- case: a table that is joined later
-- outcome: error unknown_qualifier
SELECT 1 FROM orders o JOIN customers c ON p.order_id = o.id JOIN payments p ON 1 = 1

-- case: a subquery in FROM does not see its neighbours
-- outcome: error unknown_qualifier
SELECT 1 FROM orders o, (SELECT amount FROM payments WHERE order_id = o.id) p

-- case: a column of both tables
-- outcome: error ambiguous_column
SELECT amount FROM orders o JOIN payments p ON p.order_id = o.id

-- case: a position past the outputs
-- outcome: error unknown_position
SELECT id FROM orders ORDER BY 2

-- case: more names than columns
-- outcome: error alias_arity
WITH q (a, b) AS (SELECT id FROM orders) SELECT a FROM q

-- case: two CTEs of one name
-- outcome: error duplicate_alias
WITH q AS (SELECT 1 AS a), q AS (SELECT 2 AS a) SELECT a FROM q

-- case: another dialect's function
-- outcome: error unknown_function
SELECT STRFTIME('%Y', placed_at) FROM orders

-- case: a misspelled function
-- outcome: error unknown_function
SELECT SUMM(amount) FROM orders

-- case: an argument too many
-- outcome: error function_arity
SELECT ROUND(amount, 1, 2, 3) FROM orders

-- case: NULLIF with one argument
-- outcome: error function_arity
SELECT NULLIF(amount) FROM orders

-- case: an aggregate in WHERE
-- outcome: error misplaced_aggregate
SELECT id FROM orders WHERE amount > AVG(amount)

-- case: an aggregate inside another
-- outcome: error misplaced_aggregate
SELECT MAX(SUM(amount)) FROM orders GROUP BY status

-- case: an aggregate as a group key by position
-- outcome: error misplaced_aggregate
SELECT status, COUNT(*) FROM orders GROUP BY 1, 2

-- case: a window in WHERE
-- outcome: error misplaced_window
SELECT id FROM orders WHERE ROW_NUMBER() OVER (ORDER BY id) = 1

-- case: a rank without OVER
-- outcome: error faulty_window
SELECT ROW_NUMBER() FROM orders

-- case: an undefined window
-- outcome: error faulty_window
SELECT SUM(amount) OVER w FROM orders

-- case: DISTINCT over a window
-- outcome: error faulty_window
SELECT COUNT(DISTINCT status) OVER () FROM orders

-- case: sides of different widths
-- outcome: error set_arity
SELECT id FROM orders UNION ALL SELECT id FROM customers UNION ALL SELECT * FROM customers

-- case: two columns for one value
-- outcome: error subquery_arity
SELECT id FROM orders WHERE customer_id IN (SELECT id, name FROM customers)

-- case: a short row
-- outcome: error values_arity
INSERT INTO daily VALUES (DATE '2024-01-01', 'a', 1), (DATE '2024-01-02', 'b')

-- case: fewer values than listed columns
-- outcome: error insert_arity
INSERT INTO daily (pay_day, tier, revenue) SELECT joined, tier FROM customers

-- case: a listed column that the target lacks
-- outcome: error unknown_column
INSERT INTO daily (pay_day, tier, revenu) SELECT joined, tier, 0 FROM customers

-- case: a column listed twice
-- outcome: error duplicate_column
INSERT INTO daily (pay_day, tier, revenue, tier) SELECT joined, tier, 0, tier FROM customers

-- case: clauses out of order
-- outcome: error syntax
SELECT id FROM orders LIMIT 1 ORDER BY id

-- case: a comma before FROM
-- outcome: error foreign_syntax
SELECT id, FROM orders

-- case: a nullable column left out
-- outcome: risk unwritten_columns
INSERT INTO daily (pay_day, tier) SELECT joined, tier FROM customers
