CREATE EXTERNAL TABLE logs (uid STRING, line STRING, actions ARRAY<STRUCT<id: STRING, ts: BIGINT>>) PARTITIONED BY (dt STRING, hr STRING);
CREATE TABLE visits (uid STRING, n BIGINT) PARTITIONED BY (dt STRING);

-- case: a partition loaded through a CTE
-- outcome: valid
WITH seen AS (SELECT uid, a.id FROM logs LATERAL VIEW EXPLODE(actions) t AS a WHERE dt = '${bizdate}')
INSERT OVERWRITE TABLE visits PARTITION (dt = '${bizdate}') SELECT uid, COUNT(DISTINCT id) n FROM seen GROUP BY uid HAVING n > 0

-- case: one scan that feeds two tables
-- outcome: valid
FROM logs l INSERT OVERWRITE TABLE visits PARTITION (dt) SELECT uid, COUNT(*), dt GROUP BY uid, dt
INSERT INTO TABLE visits PARTITION (dt = 'all') SELECT l.uid, 1 WHERE hr = '00'

-- case: a function of the user's own may be an aggregate
-- outcome: risk unknown_function
SELECT uid, my_udaf(line) FROM logs GROUP BY uid

-- case: generators, and a function that names its database
-- outcome: valid
SELECT j.os, shared.my_udaf(line), CONCAT_WS('|', COLLECT_SET(uid)), GROUPING__ID
FROM logs LATERAL VIEW JSON_TUPLE(line, 'os', 'build') j AS os, build WHERE dt >= DATE_ADD('2024-01-01', -6) GROUP BY j.os WITH CUBE

-- case: an unnamed output has a numbered name
-- outcome: unchecked
SELECT `_c1` FROM (SELECT uid, COUNT(*) FROM logs GROUP BY uid) q

-- case: a partition column left out
-- outcome: error partition_clause
INSERT INTO TABLE logs PARTITION (dt = '1') SELECT uid, line, actions, hr FROM logs

-- case: a static partition under a dynamic one
-- outcome: error partition_clause
INSERT INTO TABLE logs PARTITION (dt, hr = '1') SELECT uid, line, actions, dt FROM logs

-- case: a dynamic partition that is not selected
-- outcome: error insert_arity
INSERT OVERWRITE TABLE visits PARTITION (dt) SELECT uid, 1 FROM logs

-- case: a text partition compared with a number
-- outcome: risk implicit_cast
SELECT uid FROM logs WHERE dt = 20240101

-- case: a script's columns
-- outcome: unchecked
SELECT TRANSFORM(uid) USING 'cat' AS (a) FROM logs

-- case: a CTE that feeds a multiple insert
-- outcome: valid
WITH s AS (SELECT uid, dt FROM logs) FROM s INSERT OVERWRITE TABLE visits PARTITION (dt) SELECT uid, 1, dt

-- case: an unknown argument of a lateral view
-- outcome: error unknown_column
SELECT j.os FROM logs LATERAL VIEW JSON_TUPLE(lin, 'os') j AS os

-- case: columns chosen by a regular expression
-- outcome: unchecked
SELECT `(dt|hr)?+.+` FROM logs

-- case: a date written in digits is a number
-- outcome: valid
INSERT INTO visits PARTITION (dt = '1') SELECT uid, DATE_FORMAT(dt, 'yyyyMMdd') FROM logs
