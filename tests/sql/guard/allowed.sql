-- The guard must not refuse these, nor change what they mean.

-- case: comments and a semicolon
-- first
SELECT /* FROM secrets */ region FROM people GROUP /* by */ BY region; -- last

-- case: text that looks like SQL
SELECT 'x; DELETE FROM secrets -- ''${bizdate}'' /* % ? @ */'

-- case: CTEs with columns
WITH a (n) AS (SELECT id FROM people), b AS (SELECT a.n FROM a) SELECT b.n FROM b, a AS c ORDER BY 1

-- case: a CTE named like its table
-- on: duckdb postgres mysql
WITH notes AS (SELECT id FROM notes WHERE id > 1) SELECT notes.id FROM notes ORDER BY 1

-- case: a recursive CTE
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r

-- case: a protected table with and without an alias
SELECT people.id, p.name FROM people JOIN people p USING (id) ORDER BY 1

-- case: a view over a protected table
SELECT s.number, label FROM staff s ORDER BY 1

-- case: columns with their schema
-- on: postgres
SELECT public.people.id FROM public.people ORDER BY 1

-- case: columns with the main schema
-- on: sqlite duckdb
SELECT main.people.id FROM main.people ORDER BY 1

-- case: FROM inside calls
-- on: duckdb postgres mysql
SELECT EXTRACT(YEAR FROM DATE '2024-01-01'), TRIM('o' FROM body), SUBSTRING(body FROM 2) FROM notes ORDER BY id

-- case: distinct from
-- on: sqlite duckdb postgres
SELECT id FROM notes WHERE body IS DISTINCT FROM 'one' AND id IS NOT DISTINCT FROM 2

-- case: a string in double quotes
-- on: sqlite mysql
SELECT id FROM notes WHERE body = "one"

-- case: escapes
-- on: duckdb postgres
SELECT E'a\tb\\', $$it's$$, $t$ $$ $t$

-- case: backslashes
-- on: mysql
SELECT 'it\'s', "a\\", 1--1, _utf8mb4'é', X'41', 1e3

-- case: numbers
SELECT 1e3, .5, 1.5e-2, 2 - -1

-- case: a window
SELECT id, sum(id) OVER (ORDER BY id DESC ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM people ORDER BY (id) DESC

-- case: brackets around a union
-- on: duckdb postgres mysql
(SELECT id FROM people) UNION (SELECT id FROM notes) ORDER BY 1

-- case: a generator
-- on: duckdb postgres
SELECT * FROM generate_series(1, 3) g, unnest(ARRAY[1]) u ORDER BY 1

-- case: JSON as a table
-- on: sqlite
SELECT value FROM json_each('[1, 2]')

-- case: operators
-- on: postgres
SELECT '{"a": 1}'::jsonb ? 'a', '{"a": 1}'::jsonb #>> '{a}', ARRAY[1] @> ARRAY[1], random() < 2, now() IS NULL

-- case: FROM first
-- on: duckdb
FROM people SELECT * EXCLUDE (email, salary, twice) ORDER BY ALL

-- case: a lambda and a struct
-- on: duckdb
SELECT list_transform([1, 2], lambda x: x + 1), {'a': id}.a FROM notes ORDER BY 2

-- case: a pivot with its values
-- on: duckdb
SELECT * FROM notes PIVOT (count(*) FOR body IN ('one')) ORDER BY 1

-- case: an aggregate with an order
-- on: mysql
SELECT GROUP_CONCAT(body ORDER BY id DESC SEPARATOR ';') FROM notes

-- case: ClickHouse: combinators, parameters and lambdas
-- on: clickhouse
SELECT sumIf(id, id > 1), quantileExact(0.5)(id), arrayMap(x -> x + 1, arraySort(groupArray(id))) FROM notes

-- case: ClickHouse: lists after IN
-- on: clickhouse
SELECT id FROM notes WHERE id IN (1, -2) OR (id, body) IN ((2, 'two')) OR id IN [3] OR id IN (abs(-1)) OR id IN (SELECT id FROM people) ORDER BY id

-- case: ClickHouse: types with arguments
-- on: clickhouse
SELECT CAST(id AS Nullable(Decimal(8, 2))), id::String, toDate('2024-03-01') + INTERVAL 1 DAY FROM notes ORDER BY id

-- case: ClickHouse: ARRAY JOIN, LIMIT BY and numbers
-- on: clickhouse
SELECT n, number FROM numbers(2) ARRAY JOIN [1, 2] AS n ORDER BY n, number LIMIT 1 BY n

-- case: ClickHouse: a window
-- on: clickhouse
SELECT id, row_number() OVER (PARTITION BY body ORDER BY id) AS place FROM notes ORDER BY id
