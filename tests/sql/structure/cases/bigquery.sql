CREATE TABLE events (uid INT64, ts TIMESTAMP, geo STRUCT<city STRING>, params ARRAY<STRUCT<key STRING, value STRUCT<n INT64>>>, tags ARRAY<STRING>);

-- case: UNNEST in its several forms
-- outcome: valid
SELECT geo.city, (SELECT value.n FROM UNNEST(params) WHERE key = 'a'), p.key, p.value.n, tag, at_, 'a' IN UNNEST(tags), tags[SAFE_OFFSET(0)]
FROM events e, e.params p LEFT JOIN UNNEST(tags) AS tag WITH OFFSET AS at_ WHERE _PARTITIONDATE = '2024-01-01'

-- case: date parts
-- outcome: valid
SELECT DATE_TRUNC(DATE(ts), WEEK(MONDAY)) AS week, TIMESTAMP_DIFF(MAX(ts), MIN(ts), HOUR), SAFE_DIVIDE(COUNTIF(uid > 0), COUNT(*)),
  ARRAY_AGG(e ORDER BY ts DESC LIMIT 1)[OFFSET(0)].uid, STRING_AGG(DISTINCT geo.city), APPROX_QUANTILES(uid, 100)[OFFSET(50)]
FROM events e WHERE ts > '2024-01-01' AND DATE(ts) >= DATE_SUB(CURRENT_DATE(), INTERVAL 7 DAY) AND FORMAT_DATE('%Y', DATE(ts)) = '2024' GROUP BY week

-- case: structs made by a query
-- outcome: valid
SELECT * EXCEPT (params) REPLACE (uid + 1 AS uid), ARRAY(SELECT AS STRUCT key, value FROM UNNEST(params)) FROM events
QUALIFY ROW_NUMBER() OVER (PARTITION BY uid) = 1

-- case: a merge of whole rows
-- outcome: valid
MERGE daily d USING (SELECT * FROM daily) s ON FALSE WHEN NOT MATCHED BY SOURCE AND pay_day = '2024-01-01' THEN DELETE WHEN NOT MATCHED THEN INSERT ROW

-- case: a calendar
-- outcome: valid
SELECT day FROM UNNEST(GENERATE_DATE_ARRAY('2024-01-01', '2024-02-01')) AS day

-- case: text compared with a number
-- outcome: error type_mismatch
SELECT 1 FROM events WHERE geo.city = 1

-- case: the members of a value table
-- outcome: unchecked
SELECT uid FROM (SELECT AS VALUE ARRAY_AGG(e LIMIT 1)[OFFSET(0)] FROM events e GROUP BY uid)

-- case: in GROUP BY an alias wins over a column
-- outcome: valid
SELECT geo.city AS uid, COUNT(*) FROM events GROUP BY uid

-- case: the name of UNNEST's elements wins over its array's
-- outcome: valid
SELECT params.key, tags FROM events, UNNEST(params) AS params, UNNEST(tags) AS tags

-- case: variables and temporary functions
-- outcome: valid
DECLARE since TIMESTAMP DEFAULT (SELECT MAX(ts) FROM events); DECLARE n, m INT64; SET (n, m) = (SELECT AS STRUCT 1, 2);
CREATE TEMP FUNCTION city_of(place STRUCT<city STRING>, other STRING) AS (COALESCE(place.city, other));
SELECT city_of(geo, 'none'), n + m FROM events WHERE ts > since

-- case: a variable's value is checked
-- outcome: error unknown_column
DECLARE since TIMESTAMP DEFAULT (SELECT MAX(stamp) FROM events)

-- case: a function's parameter ends with its body
-- outcome: error unknown_column
CREATE TEMP FUNCTION twice(x INT64) AS (x * 2); SELECT x FROM events

-- case: a temporary function's arguments are counted
-- outcome: error function_arity
CREATE TEMP FUNCTION twice(x INT64) AS (x * 2); SELECT twice(uid, 1) FROM events

-- case: a star gives an unnested struct's members, and not the struct
-- outcome: valid
SELECT p.key FROM (SELECT *, p FROM events, UNNEST(params) AS p)
UNION ALL SELECT key FROM (SELECT * EXCEPT (uid, ts, geo, params, tags, value) FROM events, UNNEST(params) UNION ALL SELECT 'a')

-- case: the star of an outer query's struct
-- outcome: valid
SELECT (SELECT AS STRUCT geo.* REPLACE (UPPER(geo.city) AS city)) AS geo FROM events

-- case: the star of a struct inside a struct
-- outcome: valid
SELECT n FROM (SELECT p.value.* FROM events, UNNEST(params) AS p)

-- case: a struct's star may leave a member out
-- outcome: valid
SELECT uid, geo.* EXCEPT (city) FROM events UNION ALL SELECT 1
