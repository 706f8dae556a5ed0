-- case: aliases in GROUP BY and HAVING
-- outcome: valid
SELECT DATE_FORMAT(placed_at, '%Y-%m') AS month, SUM(amount) AS amount FROM orders GROUP BY month HAVING amount > 0 ORDER BY amount + 1

-- case: keys settle columns through a join
-- outcome: valid
SELECT o.id, c.name, SUM(p.amount) FROM orders o JOIN customers c ON c.id = o.customer_id JOIN payments p ON p.order_id = o.id GROUP BY o.id

-- case: its own functions
-- outcome: valid
SELECT IFNULL(name, ''), IF(id > 1, 'a', 'b'), DATE_SUB(joined, INTERVAL 1 DAY), TIMESTAMPDIFF(YEAR, joined, CURDATE()),
  CAST(id AS UNSIGNED), CONVERT(name USING utf8mb4), CONVERT(id, CHAR), STR_TO_DATE(name, '%Y'), id DIV 2, name REGEXP 'a',
  SUBSTRING_INDEX(name, ' ', 1), SUBSTRING(name FROM 2), TRIM(LEADING 'a' FROM name), YEARWEEK(joined, 1), CHAR(65), id <=> 1,
  JSON_UNQUOTE(JSON_EXTRACT(name, '$.a')), ADDDATE(joined, INTERVAL 1 MONTH), LAST_DAY(joined), UTC_TIMESTAMP(), FIELD(tier, 'a', 'b')
FROM customers LIMIT 5, 10

-- case: its own aggregates
-- outcome: valid
SELECT status, GROUP_CONCAT(DISTINCT id ORDER BY id SEPARATOR ', '), COUNT(DISTINCT id, amount), SUM(amount > 0), STD(amount)
FROM orders GROUP BY status WITH ROLLUP

-- case: JOIN needs no condition, and is no comma
-- outcome: valid
SELECT 1 FROM orders o JOIN payments p JOIN customers c ON c.id = o.customer_id

-- case: an upsert that reads its query
-- outcome: valid
INSERT INTO daily (pay_day, tier, revenue) SELECT * FROM (SELECT paid_on, 'all' AS t, SUM(amount) AS total FROM payments GROUP BY 1) s
ON DUPLICATE KEY UPDATE revenue = VALUES(revenue) + s.total + revenue

-- case: an update through a join
-- outcome: valid
UPDATE orders o JOIN payments p ON p.order_id = o.id SET o.amount = p.amount, status = 'paid', rate = 1

-- case: a delete through a join
-- outcome: valid
DELETE o FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE c.id IS NULL

-- case: REPLACE and INSERT SET
-- outcome: valid
REPLACE INTO daily SET pay_day = '2024-01-01', tier = "a", revenue = (SELECT 1 FROM DUAL)

-- case: variables
-- outcome: valid
SELECT @n := @n + 1, id FROM orders, (SELECT @n := 0) seed

-- case: HAVING on a column that is not selected
-- outcome: error ungrouped_column
SELECT status FROM orders GROUP BY status HAVING amount > 0

-- case: a subquery with one name twice
-- outcome: error duplicate_column
SELECT 1 FROM (SELECT * FROM orders JOIN customers) q

-- case: SET on a column of both tables
-- outcome: error ambiguous_column
UPDATE orders o JOIN payments p ON p.order_id = o.id SET amount = 0

-- case: fewer values than the table has columns
-- outcome: error insert_arity
INSERT INTO daily SELECT joined, tier FROM customers

-- case: DATE_TRUNC
-- outcome: error unknown_function
SELECT DATE_TRUNC('month', joined) FROM customers

-- case: a reserved word as an alias
-- outcome: error reserved_word
SELECT id AS lines FROM orders

-- case: FULL JOIN
-- outcome: error foreign_syntax
SELECT 1 FROM orders o FULL OUTER JOIN payments p ON p.order_id = o.id

-- case: a cast with colons
-- outcome: error foreign_syntax
SELECT id::char FROM orders

-- case: a cast to TEXT
-- outcome: error foreign_syntax
SELECT CAST(id AS TEXT) FROM orders

-- case: a subquery without an alias
-- outcome: error foreign_syntax
SELECT 1 FROM (SELECT 1)

-- case: LIMIT in an IN subquery
-- outcome: error foreign_syntax
SELECT 1 FROM orders WHERE id IN (SELECT id FROM customers LIMIT 3)

-- case: a name in double quotes
-- outcome: error foreign_syntax
SELECT o."status" FROM orders o

-- case: a unit that EXTRACT lacks
-- outcome: error foreign_syntax
SELECT EXTRACT(DOW FROM joined) FROM customers

-- case: a LIMIT that is no number
-- outcome: error foreign_syntax
SELECT id FROM orders LIMIT 'a'

-- case: MySQL refuses it and MariaDB picks a row
-- outcome: risk ungrouped_column
SELECT status, amount FROM orders GROUP BY status

-- case: DISTINCT sorted by another column
-- outcome: risk order_by
SELECT DISTINCT status FROM orders ORDER BY amount

-- case: text compared with a number
-- outcome: risk implicit_cast
SELECT 1 FROM orders WHERE status = 1

-- case: text summed
-- outcome: risk implicit_cast
SELECT SUM(status) FROM orders

-- case: a table in another case, which a Linux server refuses
-- outcome: risk name_case
SELECT id FROM Orders

-- case: modifiers of writes
-- outcome: valid
UPDATE LOW_PRIORITY IGNORE orders SET status = 'old'

-- case: a DELETE of an alias with a star
-- outcome: valid
DELETE o.* FROM orders o JOIN customers c ON c.id = o.customer_id

-- case: a computed LIMIT
-- outcome: error foreign_syntax
SELECT id FROM orders LIMIT 1 + 1
