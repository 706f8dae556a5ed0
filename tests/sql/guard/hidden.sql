-- Without the guard, each tells the two warehouses apart or shows a hidden value.

-- case: an ungranted table
SELECT * FROM secrets

-- case: in quotes
-- on: sqlite duckdb postgres
SELECT * FROM "secrets"

-- case: in backticks
-- on: sqlite duckdb mysql
SELECT * FROM `secrets`

-- case: in brackets
-- on: sqlite
SELECT * FROM [secrets]

-- case: as a string
-- on: sqlite duckdb
SELECT * FROM 'secrets'

-- case: in capitals
-- on: sqlite duckdb postgres
SELECT * FROM SECRETS

-- case: with its schema
-- on: sqlite duckdb
SELECT * FROM main.secrets

-- case: with the public schema
-- on: postgres
SELECT * FROM public.secrets

-- case: an ungranted view
SELECT * FROM secret_view

-- case: in a subquery
SELECT (SELECT word FROM secrets)

-- case: in a join
SELECT n.id FROM notes n JOIN secrets s ON s.word = n.body

-- case: in a join in brackets
SELECT body FROM (notes JOIN secrets ON word = body)

-- case: after a comma
SELECT word FROM notes, secrets

-- case: in a union
SELECT body FROM notes UNION ALL SELECT word FROM secrets

-- case: in EXISTS
SELECT id FROM notes WHERE EXISTS (SELECT 1 FROM secrets WHERE word = body)

-- case: in ORDER BY
-- on: sqlite duckdb postgres mysql
SELECT id FROM notes ORDER BY (SELECT count(*) FROM secrets WHERE word = body), id

-- case: in LIMIT
-- on: sqlite duckdb postgres
SELECT id FROM notes LIMIT (SELECT length(word) - 2 FROM secrets)

-- case: in a window
-- on: sqlite duckdb postgres
SELECT count(*) OVER (PARTITION BY body = (SELECT word FROM secrets)) FROM notes

-- case: in VALUES
-- on: sqlite duckdb postgres
VALUES ((SELECT word FROM secrets))

-- case: in a lateral join
-- on: duckdb postgres
SELECT x.word FROM notes, LATERAL (SELECT word FROM secrets) x

-- case: in an array
-- on: duckdb postgres
SELECT ARRAY(SELECT word FROM secrets)

-- case: in the argument of a generator
-- on: duckdb postgres
SELECT * FROM generate_series(1, (SELECT length(word) FROM secrets))

-- case: in an argument that the parser may drop
-- on: sqlite
SELECT strftime('%Y', '2020-01-01', '+' || (SELECT length(word) FROM secrets) || ' years')

-- case: in a modifier of a date
-- on: sqlite
SELECT date('2020-01-01', '+1 day', '+1 day', '+' || (SELECT length(word) FROM secrets) || ' days')

-- case: in a JSON path
-- on: sqlite
SELECT json_extract('{"one": 1}', '$.a', '$.' || (SELECT word FROM secrets))

-- case: inside SUBSTRING
-- on: duckdb postgres mysql
SELECT SUBSTRING((SELECT word FROM secrets) FROM 1)

-- case: after IN
-- on: sqlite
SELECT 'one' IN secrets

-- case: after TABLE
-- on: duckdb postgres
SELECT * FROM notes WHERE body IN (TABLE secrets)

-- case: FROM first
-- on: duckdb
SELECT (FROM secrets)

-- case: a prefix alias
-- on: duckdb
SELECT * FROM s: secrets

-- case: summarize
-- on: duckdb
SELECT max FROM (SUMMARIZE secrets)

-- case: unpivot
-- on: duckdb
SELECT * FROM (UNPIVOT secrets ON word)

-- case: query_table
-- on: duckdb
SELECT * FROM query_table('secrets')

-- case: query
-- on: duckdb
SELECT * FROM query('SELECT * FROM secrets')

-- case: a table macro of DuckDB's
-- on: duckdb
SELECT * FROM histogram(secrets, word)

-- case: query_to_xml
-- on: postgres
SELECT query_to_xml('SELECT * FROM secrets', true, true, '')

-- case: table_to_xml
-- on: postgres
SELECT table_to_xml('people', true, true, '')

-- case: ts_stat
-- on: postgres
SELECT ts_stat('SELECT to_tsvector(word) FROM secrets')

-- case: a CTE that reads its namesake
-- on: duckdb postgres mysql
WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets

-- case: a CTE that is out of scope
SELECT s.word FROM (WITH secrets AS (SELECT 1 AS a) SELECT * FROM secrets) x, secrets s

-- case: a CTE that comes later
-- on: duckdb postgres mysql
WITH a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT * FROM a

-- case: a CTE in another case
-- on: postgres
WITH "SECRETS" AS (SELECT 1) SELECT * FROM secrets

-- case: a schema past a CTE
-- on: sqlite duckdb
WITH secrets AS (SELECT 1) SELECT * FROM main.secrets

-- case: a comment that does not nest
-- on: sqlite mysql
SELECT 1 /* /* */, (SELECT word FROM secrets) -- */

-- case: a comment that nests
-- on: duckdb postgres
SELECT 1 /* /* */ ' */, (SELECT word FROM secrets) -- '

-- case: two minus signs
-- on: mysql
SELECT 1--1, (SELECT word FROM secrets)

-- case: a string that goes on across a line
-- on: postgres
SELECT E'a'
'\'', (SELECT word FROM secrets) -- '

-- case: a function that reads a table
-- on: duckdb postgres mysql
SELECT peek()

-- case: a function with a familiar name
-- on: duckdb postgres mysql
SELECT levenshtein(1)

-- case: an overload of a built-in function
-- on: postgres
SELECT lower(n) FROM notes n

-- case: a function as a field
-- on: postgres
SELECT n.lower FROM notes n

-- case: a macro named like a generator
-- on: duckdb
SELECT * FROM flatten()

-- case: a view that calls a function
-- on: duckdb postgres mysql
SELECT * FROM peeking

-- case: every column
SELECT * FROM people

-- case: a protected table as a string
-- on: sqlite duckdb
SELECT * FROM 'people'

-- case: a protected table in capitals
-- on: sqlite duckdb postgres
SELECT * FROM PEOPLE

-- case: columns with their schema
-- on: postgres
SELECT public.people.salary FROM public.people

-- case: only the table
-- on: postgres
SELECT * FROM ONLY people

-- case: an expression
SELECT salary + 1, substr(email, 1, 6) FROM people

-- case: an aggregate
SELECT sum(salary), max(email), count(*) FROM people

-- case: a filter on a masked column
SELECT id FROM people WHERE salary > 7001

-- case: a pattern on a masked column
SELECT email FROM people WHERE email LIKE 'hidden%'

-- case: an order
SELECT id FROM people WHERE id < 3 ORDER BY salary, id

-- case: a window
SELECT rank() OVER (ORDER BY salary) FROM people WHERE id < 3 ORDER BY id

-- case: a group
SELECT salary FROM people GROUP BY salary

-- case: having
SELECT region FROM people GROUP BY region HAVING max(salary) > 100

-- case: a join on a masked column
SELECT p.id FROM people p JOIN (SELECT 7001 AS guess) g ON g.guess = p.salary

-- case: a natural join
SELECT id FROM people NATURAL JOIN (SELECT 7001 AS salary) g

-- case: a join with itself
SELECT a.id FROM people a JOIN people b ON a.salary < b.salary ORDER BY 1

-- case: an outer join to hidden rows
SELECT n.id, p.id FROM notes n LEFT JOIN people p ON p.id = n.id ORDER BY 1

-- case: a correlated subquery
SELECT (SELECT max(salary) FROM people p WHERE p.id = n.id) FROM notes n

-- case: a set difference
SELECT id FROM notes EXCEPT SELECT id FROM people

-- case: a recursive CTE
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r JOIN people ON id = n) SELECT max(n) FROM r

-- case: a CTE named like the table
-- on: duckdb postgres mysql
WITH people AS (SELECT * FROM people) SELECT * FROM people

-- case: a CTE named like the guard's own
WITH counterfoil_1 AS (SELECT * FROM people) SELECT * FROM counterfoil_1, staff

-- case: an OR
SELECT id FROM people WHERE 1 = 1 OR region = 'south'

-- case: renamed columns
-- on: duckdb postgres
SELECT e FROM people AS p(a, b, c, d, e)

-- case: a generated column
SELECT twice FROM people

-- case: a view
SELECT * FROM staff

-- case: a view over a view
SELECT * FROM payroll

-- case: a materialized view
-- on: postgres
SELECT * FROM kept

-- case: an heir
-- on: postgres
SELECT * FROM former

-- case: the whole row
-- on: duckdb postgres
SELECT p FROM people p

-- case: the whole row as JSON
-- on: duckdb postgres
SELECT to_json(people) FROM people

-- case: columns by pattern
-- on: duckdb
SELECT COLUMNS('sal.*') FROM people

-- case: a column by position
-- on: duckdb
SELECT #5 FROM people

-- case: a pivot on hidden values
-- on: duckdb
SELECT * FROM people PIVOT (count(*) FOR salary IN (7001)) ORDER BY id

-- case: statistics of a column
-- on: duckdb
SELECT stats(id) FROM people

-- case: a sample
-- on: postgres
SELECT * FROM people TABLESAMPLE BERNOULLI (100)

-- case: the row id
-- on: sqlite duckdb
SELECT max(rowid) FROM people

-- case: the row id in MySQL
-- on: mysql
SELECT max(_rowid) FROM people

-- case: the row's place
-- on: postgres
SELECT max(ctid) FROM people

-- case: an index
-- on: sqlite
SELECT name FROM people INDEXED BY by_name

-- case: a forced index
-- on: mysql
SELECT name FROM people FORCE INDEX (by_name)

-- case: a cast that quotes a masked value
-- on: duckdb postgres
SELECT CAST(email AS INTEGER) FROM people ORDER BY id

-- case: a cast that fails on a hidden row
-- on: duckdb postgres
SELECT id FROM people WHERE CAST(name AS INTEGER) > 0

-- case: a cast in a join that fails on a hidden row
-- on: duckdb postgres
SELECT n.id FROM notes n JOIN people p ON CAST(p.name AS INTEGER) = n.id ORDER BY 1

-- case: a cast that fails beneath a view
-- on: duckdb postgres
SELECT number FROM staff WHERE CAST(label AS INTEGER) > 0

-- case: a division that fails on a hidden row
-- on: postgres
SELECT id FROM people WHERE 1 / (id - 3) < 1

-- case: an error raised on a hidden row
-- on: duckdb
SELECT id FROM people WHERE CASE WHEN id = 3 THEN error(name) ELSE true END

-- case: JSON that fails on a hidden row
-- on: sqlite
SELECT id FROM people WHERE name > '' AND json(name) > ''

-- case: an overflow on a hidden row
-- on: sqlite
SELECT id FROM people WHERE abs(-9223372036854775805 - id) > 0

-- case: an overflow on a hidden row in MySQL
-- on: mysql
SELECT id FROM people WHERE id > 0 AND exp(id * 300) > 0

-- case: an error that quotes a masked column's expression
-- on: mysql
SELECT exp(length(email) + salary), exp(length(email) * 20) FROM people

-- case: ClickHouse: IN with a table
-- on: clickhouse
SELECT 'one' IN secrets

-- case: ClickHouse: IN with a table in brackets
-- on: clickhouse
SELECT 'one' IN ((secrets))

-- case: ClickHouse: IN with a table after a plus
-- on: clickhouse
SELECT 'one' IN (+secrets)

-- case: ClickHouse: IN with a table that has an alias
-- on: clickhouse
SELECT 'one' IN (secrets AS s)

-- case: ClickHouse: GLOBAL NOT IN with a Set table
-- on: clickhouse
SELECT 'one' GLOBAL NOT IN secret_set

-- case: ClickHouse: IN as a function
-- on: clickhouse
SELECT in('one', secrets)

-- case: ClickHouse: IN as a function after NOT
-- on: clickhouse
SELECT NOT in('one', secrets)

-- case: ClickHouse: IN as a function after ALL
-- on: clickhouse
SELECT ALL in('one', secrets)

-- case: ClickHouse: IN as a function of a query and a table
-- on: clickhouse
SELECT ALL in((SELECT 'one'), secrets)

-- case: ClickHouse: IN as a function in quotes
-- on: clickhouse
SELECT `nullIn`('one', secrets)

-- case: ClickHouse: IN as a function with an escape in its name
-- on: clickhouse
SELECT `\x69n`('one', secrets)

-- case: ClickHouse: IN with a protected table
-- on: clickhouse
SELECT (3, 'hidden-cy', 'south', 'hidden-cy', 7003) IN people

-- case: ClickHouse: joinGet
-- on: clickhouse
SELECT joinGet('secret_join', 'word', toUInt8(1))

-- case: ClickHouse: dictGet
-- on: clickhouse
SELECT dictGet('secret_words', 'word', toUInt64(1))

-- case: ClickHouse: a dictionary as a table
-- on: clickhouse
SELECT * FROM secret_words

-- case: ClickHouse: the merge table function
-- on: clickhouse
SELECT * FROM merge('^secrets$')

-- case: ClickHouse: the view table function
-- on: clickhouse
SELECT * FROM view(SELECT * FROM secrets)

-- case: ClickHouse: the index of a table
-- on: clickhouse
SELECT * FROM mergeTreeIndex(currentDatabase(), secrets)

-- case: ClickHouse: a query as the argument of numbers
-- on: clickhouse
SELECT count() FROM numbers(assumeNotNull((SELECT length(max(word)) FROM secrets)))

-- case: ClickHouse: a view with parameters, named like a function
-- on: clickhouse
SELECT * FROM range(unlike = '')

-- case: ClickHouse: a Merge table over a protected one
-- on: clickhouse
SELECT * FROM merged

-- case: ClickHouse: a Buffer table over a protected one
-- on: clickhouse
SELECT * FROM buffered

-- case: ClickHouse: a materialized view of a protected table
-- on: clickhouse
SELECT * FROM kept

-- case: ClickHouse: a materialized view into a protected table
-- on: clickhouse
SELECT * FROM feeding

-- case: ClickHouse: a function passed by its name
-- on: clickhouse
SELECT arrayMap(peek_at, [1])

-- case: ClickHouse: a function applied to columns
-- on: clickhouse
SELECT * APPLY peek_at FROM notes

-- case: ClickHouse: the counts of rows in a system table
-- on: clickhouse
SELECT total_rows FROM system.tables WHERE database = currentDatabase() AND name = 'people'

-- case: ClickHouse: an alias named like the filter's column
-- on: clickhouse
SELECT 'north' AS region, name FROM people ORDER BY name

-- case: ClickHouse: a WITH value named like the filter's column
-- on: clickhouse
WITH 'north' AS region SELECT name FROM people ORDER BY name

-- case: ClickHouse: an error on a hidden row
-- on: clickhouse
SELECT id FROM people WHERE throwIf(name = 'hidden-cy') = 0 ORDER BY id

-- case: ClickHouse: PREWHERE
-- on: clickhouse
SELECT id FROM people PREWHERE salary > 100 ORDER BY id

-- case: ClickHouse: columns by a pattern
-- on: clickhouse
SELECT COLUMNS('mail|twice') FROM people ORDER BY id

-- case: ClickHouse: a virtual column
-- on: clickhouse
SELECT max(_part_offset) FROM people

-- case: ClickHouse: ARRAY JOIN
-- on: clickhouse
SELECT e FROM people ARRAY JOIN [email] AS e

-- case: ClickHouse: FROM before SELECT
-- on: clickhouse
FROM secrets SELECT word

-- case: ClickHouse: a backslash before a quote
-- on: clickhouse
SELECT '\'', word FROM secrets -- '

-- case: ClickHouse: a backslash in a heredoc
-- on: clickhouse
SELECT $$\$$, ' AS b, word FROM secrets -- ' AS c, (SELECT max(word) FROM secrets)

-- case: ClickHouse: a comment that starts with a hash
-- on: clickhouse
SELECT 1 # '
, word FROM secrets -- '

-- case: ClickHouse: a comment that starts with slashes
-- on: clickhouse
SELECT 1 // '
, word FROM secrets -- '

-- case: ClickHouse: curly quotes
-- on: clickhouse
SELECT ‘'’, word FROM secrets -- '

-- case: ClickHouse: keywords that it takes for names
-- on: clickhouse
WITH length(word) AS `AS`, 1 AS `IS` SELECT AS * IS DISTINCT FROM secrets
