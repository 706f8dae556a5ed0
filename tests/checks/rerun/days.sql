-- Loads for the tables in market.sql. A case without `risk` is a right load, and must get no finding.

-- case: the whole table is emptied for one day
-- risk: erases_history
-- says: the run for 2024-03-16 erases what the run for 2024-03-15 loaded into takings
DELETE FROM takings;
INSERT INTO takings (day, stall_id, amount)
SELECT ${bizdate}, stall_id, SUM(gross) FROM sales WHERE CAST(sold_at AS DATE) = ${bizdate} GROUP BY stall_id

-- case: a day is replaced, with a load time
DELETE FROM takings WHERE day = ${bizdate};
INSERT INTO takings
SELECT ${bizdate}, stall_id, SUM(gross), CURRENT_TIMESTAMP FROM sales
WHERE CAST(sold_at AS DATE) = ${bizdate} AND sold_at <= CURRENT_TIMESTAMP GROUP BY stall_id

-- case: the delete reaches one day further back than the insert
-- risk: erases_history
DELETE FROM takings WHERE day BETWEEN ${bizdate-7} AND ${bizdate};
INSERT INTO takings (day, stall_id, amount)
SELECT CAST(sold_at AS DATE), stall_id, SUM(gross) FROM sales
WHERE sold_at >= ${bizdate-6} AND sold_at < ${bizdate+1} GROUP BY 1, 2

-- case: a window is restated, and older days are purged
DELETE FROM takings WHERE day < ${bizdate-6};
DELETE FROM takings WHERE day BETWEEN ${bizdate-6} AND ${bizdate};
INSERT INTO takings (day, stall_id, amount)
SELECT CAST(sold_at AS DATE), stall_id, SUM(gross) FROM sales
WHERE sold_at >= ${bizdate-6} AND sold_at < ${bizdate+1} AND loaded_on <= ${bizdate} GROUP BY 1, 2

-- case: a purge by the clock beside a dated load
DELETE FROM sale_facts WHERE day < CURRENT_DATE - 400;
DELETE FROM sale_facts WHERE day = ${bizdate};
INSERT INTO sale_facts SELECT sale_id, ${bizdate}, gross FROM sales WHERE CAST(sold_at AS DATE) = ${bizdate}

-- case: a backfill erases the later days
-- risk: erases_history
-- says: running 2024-03-15 again after 2024-03-16
DELETE FROM sale_facts WHERE day >= ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate}

-- case: a delete and an insert that are both open-ended
DELETE FROM sale_facts WHERE day >= ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on >= ${bizdate}

-- case: a delete of every day so far
-- risk: erases_history
DELETE FROM sale_facts WHERE day <= ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate}

-- case: the month is deleted and the day inserted
-- risk: erases_history
DELETE FROM sale_facts WHERE date_trunc('month', day) = date_trunc('month', ${bizdate});
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate}

-- case: a fact table is truncated for one day's rows
-- risk: erases_history
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, CAST(sold_at AS DATE), gross FROM sales
WHERE sold_at >= ${bizdate} AND sold_at < ${bizdate+1}

-- case: a staging table is truncated for one day's rows
TRUNCATE stg_sales;
INSERT INTO stg_sales SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate}

-- case: a table of the last thirty days' rows
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on BETWEEN ${bizdate-29} AND ${bizdate}

-- case: a rebuild of everything up to the day
TRUNCATE takings;
INSERT INTO takings (day, stall_id, amount)
SELECT CAST(sold_at AS DATE), stall_id, SUM(gross) FROM sales WHERE sold_at < ${bizdate+1} GROUP BY 1, 2

-- case: a score for each stall, stamped with its day
DELETE FROM stall_scores;
INSERT INTO stall_scores SELECT stall_id, SUM(gross), ${bizdate} FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1

-- case: a MERGE that deletes what the day's source lacks
-- dialect: duckdb
-- risk: erases_history
MERGE INTO takings t
USING (SELECT loaded_on AS day, stall_id, SUM(gross) AS amount FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1, 2) s
ON t.day = s.day AND t.stall_id = s.stall_id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT (day, stall_id, amount) VALUES (s.day, s.stall_id, s.amount)
WHEN NOT MATCHED BY SOURCE THEN DELETE

-- case: a dimension follows the day's snapshot
TRUNCATE dim_guest;
INSERT INTO dim_guest SELECT guest_id, plan, joined FROM guests_df WHERE dt = '${bizdate:%Y%m%d}'

-- case: days are counted again from the day's snapshot
TRUNCATE visit_days;
INSERT INTO visit_days SELECT joined, COUNT(*) FROM guests_df WHERE dt = '${bizdate:%Y%m%d}' GROUP BY joined

-- case: a keyless table loses its other partitions
-- risk: erases_history
DELETE FROM visit_facts;
INSERT INTO visit_facts SELECT visit_id, 'day', dt FROM visits WHERE dt = '${bizdate:%Y%m%d}'

-- case: a window is restated from partitions that are numbered by day
DELETE FROM visit_days WHERE visited_on BETWEEN ${bizdate-2} AND ${bizdate};
INSERT INTO visit_days SELECT visited_on, COUNT(*) FROM visits
WHERE day_key BETWEEN CAST('${bizdate-2:%Y%m%d}' AS INT) AND CAST('${bizdate:%Y%m%d}' AS INT)
  AND visited_on BETWEEN ${bizdate-2} AND ${bizdate} GROUP BY visited_on

-- case: a late row's sum replaces its day's
-- risk: partial_total
-- shows: where all the rows give
INSERT INTO takings (day, stall_id, amount)
SELECT CAST(sold_at AS DATE), stall_id, SUM(gross) FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1, 2
ON CONFLICT (day, stall_id) DO UPDATE SET amount = excluded.amount

-- case: the touched days are deleted, and only the new rows are summed
-- risk: partial_total
DELETE FROM takings WHERE day IN (SELECT CAST(sold_at AS DATE) FROM sales WHERE loaded_on = ${bizdate});
INSERT INTO takings (day, stall_id, amount)
SELECT CAST(sold_at AS DATE), stall_id, SUM(gross) FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1, 2

-- case: the touched days are summed again in full
CREATE TEMP TABLE touched AS SELECT DISTINCT CAST(sold_at AS DATE) AS day FROM sales WHERE loaded_on = ${bizdate};
DELETE FROM takings WHERE day IN (SELECT day FROM touched);
INSERT INTO takings (day, stall_id, amount)
SELECT t.day, s.stall_id, SUM(s.gross) FROM sales s JOIN touched t ON t.day = CAST(s.sold_at AS DATE)
WHERE s.loaded_on <= ${bizdate} GROUP BY 1, 2

-- case: a day's sum replaces its month's
-- risk: partial_total
MERGE INTO monthly t
USING (SELECT CAST(date_trunc('month', loaded_on) AS DATE) AS month, SUM(gross) AS amount FROM sales
       WHERE loaded_on = ${bizdate} GROUP BY 1) s ON s.month = t.month
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT VALUES (s.month, s.amount)

-- case: the month so far is summed again
INSERT INTO monthly
SELECT CAST(date_trunc('month', loaded_on) AS DATE), SUM(gross) FROM sales
WHERE loaded_on >= date_trunc('month', ${bizdate}) AND loaded_on <= ${bizdate} GROUP BY 1
ON CONFLICT (month) DO UPDATE SET amount = excluded.amount

-- case: a day's sum replaces a lifetime's
-- risk: partial_total
INSERT INTO lifetime_spend
SELECT member_id, SUM(gross) FROM sales WHERE loaded_on = ${bizdate} AND member_id IS NOT NULL GROUP BY 1
ON CONFLICT (member_id) DO UPDATE SET amount = excluded.amount

-- case: the members who bought today are summed again in full
INSERT INTO lifetime_spend
SELECT member_id, SUM(gross) FROM sales
WHERE loaded_on <= ${bizdate} AND member_id IN (SELECT member_id FROM sales WHERE loaded_on = ${bizdate}) GROUP BY 1
ON CONFLICT (member_id) DO UPDATE SET amount = excluded.amount

-- case: a watermark of an empty target
-- risk: empty_watermark
WITH mark AS (SELECT MAX(day) AS day FROM sale_facts)
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales, mark WHERE loaded_on > mark.day

-- case: a watermark with a starting value
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales
WHERE loaded_on > COALESCE((SELECT MAX(day) FROM sale_facts), DATE '2000-01-01')

-- case: the clock chooses the day
-- risk: depends_on_clock
-- shows: run 45 days late
DELETE FROM sale_facts WHERE day = CURRENT_DATE - 1;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = CURRENT_DATE - 1

-- case: the clock names the day that is written
-- risk: depends_on_clock
INSERT INTO sale_facts SELECT sale_id, CURRENT_DATE, gross FROM sales WHERE loaded_on = ${bizdate} ON CONFLICT DO NOTHING

-- case: a rebuild that shows the present
TRUNCATE stall_scores;
INSERT INTO stall_scores SELECT stall_id, SUM(gross), CURRENT_DATE FROM sales WHERE loaded_on > CURRENT_DATE - 30 GROUP BY 1

-- case: a change to or from NULL is missed by an upsert
-- risk: null_change_missed
INSERT INTO dim_member SELECT member_id, name, town FROM members
ON CONFLICT (member_id) DO UPDATE SET town = excluded.town WHERE dim_member.town <> excluded.town

-- case: a change to or from NULL is missed by a history
-- risk: null_change_missed
UPDATE member_versions v SET valid_to = ${bizdate} FROM members m
WHERE m.member_id = v.member_id AND v.valid_to IS NULL AND v.town <> m.town;
INSERT INTO member_versions SELECT member_id, town, ${bizdate}, NULL FROM members m
WHERE NOT EXISTS (SELECT 1 FROM member_versions v WHERE v.member_id = m.member_id AND v.valid_to IS NULL)

-- case: a history that sees every change
UPDATE member_versions v SET valid_to = ${bizdate} FROM members m
WHERE m.member_id = v.member_id AND v.valid_to IS NULL AND COALESCE(v.town, '') <> COALESCE(m.town, '');
INSERT INTO member_versions SELECT member_id, town, ${bizdate}, NULL FROM members m
WHERE NOT EXISTS (SELECT 1 FROM member_versions v WHERE v.member_id = m.member_id AND v.valid_to IS NULL)

-- case: a history that undoes the later days before it goes back
DELETE FROM member_versions WHERE valid_from >= ${bizdate};
UPDATE member_versions SET valid_to = NULL WHERE valid_to >= ${bizdate};
UPDATE member_versions v SET valid_to = ${bizdate} FROM members m
WHERE m.member_id = v.member_id AND v.valid_to IS NULL AND v.town IS DISTINCT FROM m.town;
INSERT INTO member_versions SELECT member_id, town, ${bizdate}, NULL FROM members m WHERE joined <= ${bizdate}
  AND NOT EXISTS (SELECT 1 FROM member_versions v WHERE v.member_id = m.member_id AND v.valid_to IS NULL)

-- case: a required value is compared with a stored one that only may be NULL
UPDATE dim_member d SET name = m.name FROM members m WHERE m.member_id = d.member_id AND d.name <> m.name

-- case: a history loses each first version
-- risk: null_change_missed
DELETE FROM guest_plans;
INSERT INTO guest_plans SELECT guest_id, plan, dt, LEAD(dt) OVER (PARTITION BY guest_id ORDER BY dt)
FROM (SELECT *, LAG(plan) OVER (PARTITION BY guest_id ORDER BY dt) AS was FROM guests_df) g WHERE plan <> was

-- case: a history keeps each first version
DELETE FROM guest_plans;
INSERT INTO guest_plans SELECT guest_id, plan, dt, LEAD(dt) OVER (PARTITION BY guest_id ORDER BY dt)
FROM (SELECT *, LAG(plan) OVER (PARTITION BY guest_id ORDER BY dt) AS was FROM guests_df) g
WHERE was IS NULL OR plan <> was

-- case: a filter drops the rows with no channel
-- risk: not_equal_drops_null
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE channel NOT IN ('staff', 'demo')

-- case: a filter says what becomes of the rows with no channel
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales
WHERE (channel IS NULL OR channel <> 'staff') AND state <> 'cancelled'

-- case: a missing rebate takes the gross with it
-- risk: null_addend
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross - rebate FROM sales

-- case: an unmatched side takes the other with it
-- risk: null_addend
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT s.stall_id, s.amount + c.units FROM (SELECT stall_id, SUM(gross) AS amount FROM sales GROUP BY 1) s
LEFT JOIN (SELECT stall_id, SUM(units) AS units FROM counted GROUP BY 1) c ON c.stall_id = s.stall_id

-- case: only the sales with a rebate are netted
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross - rebate FROM sales WHERE rebate > 0

-- case: an OR escapes the day
-- risk: or_precedence
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales
WHERE loaded_on = ${bizdate} AND channel = 'web' OR channel = 'app' ON CONFLICT DO NOTHING

-- case: an OR of two whole conditions
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales
WHERE loaded_on > ${bizdate} OR loaded_on = ${bizdate} AND sale_id > 100 ON CONFLICT DO NOTHING

-- case: a state that is misspelt
-- risk: impossible_value
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE state <> 'canceled'

-- case: a day in another form than its column's
-- risk: impossible_value
DELETE FROM visit_days WHERE visited_on = ${bizdate};
INSERT INTO visit_days SELECT ${bizdate}, COUNT(*) FROM visits WHERE dt = '${bizdate}'

-- case: a join on the wrong identifier
-- risk: wrong_join_column
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT s.sale_id, s.loaded_on, s.gross FROM sales s JOIN stalls t ON t.stall_id = s.member_id
WHERE t.hall = 'north'

-- case: two children of one parent are joined
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales s
WHERE EXISTS (SELECT 1 FROM fees f WHERE f.stall_id = s.stall_id AND NOT f.is_void)

-- case: a stall with no sales counts one
-- risk: counts_unmatched_row
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT t.stall_id, COUNT(*) FROM stalls t LEFT JOIN sales s ON s.stall_id = t.stall_id GROUP BY t.stall_id

-- case: sales are counted beside an optional member
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT s.stall_id, COUNT(*) FROM sales s LEFT JOIN members m ON m.member_id = s.member_id GROUP BY s.stall_id

-- case: the zeros are counted too
-- risk: counts_false_cases
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT stall_id, COUNT(CASE WHEN state = 'paid' THEN 1 ELSE 0 END) FROM sales GROUP BY stall_id

-- case: void fees are summed
-- risk: excluded_rows_kept
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount) SELECT stall_id, SUM(amount) FROM fees GROUP BY stall_id

-- case: a visit meets every copy of its guest
-- risk: every_snapshot
DELETE FROM visit_facts WHERE dt = '${bizdate:%Y%m%d}';
INSERT INTO visit_facts SELECT v.visit_id, g.plan, v.dt FROM visits v JOIN guests_df g ON g.guest_id = v.guest_id
WHERE v.dt = '${bizdate:%Y%m%d}'

-- case: a visit meets the day's copy of its guest
DELETE FROM visit_facts WHERE dt = '${bizdate:%Y%m%d}';
INSERT INTO visit_facts SELECT v.visit_id, g.plan, dt FROM visits v JOIN guests_df g USING (guest_id, dt)
WHERE dt = '${bizdate:%Y%m%d}'

-- case: a key is matched one column at a time
-- risk: key_in_pieces
DELETE FROM stock WHERE stall_id IN (SELECT stall_id FROM counted) AND crate IN (SELECT crate FROM counted);
INSERT INTO stock SELECT * FROM counted

-- case: a join makes the rows finer than the key
-- risk: repeats_target_key
TRUNCATE sale_facts;
INSERT INTO sale_facts SELECT s.sale_id, s.loaded_on, i.units FROM sales s JOIN items i ON i.sale_id = s.sale_id

-- case: a grouping makes the rows finer than the key
-- risk: repeats_target_key
-- says: it also groups by state
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount) SELECT stall_id, SUM(gross) FROM sales GROUP BY stall_id, state

-- case: a child's rows go into a table of parents
-- risk: repeats_target_key
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount) SELECT stall_id, gross FROM sales

-- case: the latest child stands for its parent
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT stall_id, gross FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY stall_id ORDER BY sale_id DESC) AS n FROM sales) s
WHERE n = 1

-- case: an upsert on tables that declare no key
-- unproved: (guest_id) of guests_df is never NULL
MERGE INTO dim_guest t USING (SELECT DISTINCT ON (guest_id) * FROM guests_df WHERE dt = '${bizdate:%Y%m%d}' ORDER BY guest_id, joined) s
ON s.guest_id = t.guest_id
WHEN MATCHED THEN UPDATE SET plan = s.plan WHEN NOT MATCHED THEN INSERT VALUES (s.guest_id, s.plan, s.joined)

-- case: a MERGE straight from a table that declares no key
-- unproved: guests_df has one row for each (guest_id
MERGE INTO dim_guest t USING (SELECT * FROM guests_df WHERE dt = '${bizdate:%Y%m%d}') s ON s.guest_id = t.guest_id
WHEN MATCHED THEN UPDATE SET plan = s.plan WHEN NOT MATCHED THEN INSERT VALUES (s.guest_id, s.plan, s.joined)

-- case: a table of entities is emptied for one day's changes
-- risk: erases_history
TRUNCATE stall_scores;
INSERT INTO stall_scores (stall_id, amount)
SELECT DISTINCT ON (stall_id) stall_id, gross FROM sales WHERE loaded_on = ${bizdate} ORDER BY stall_id, sale_id DESC

-- case: recent buyers are counted by the month in which they joined
TRUNCATE monthly;
INSERT INTO monthly SELECT CAST(date_trunc('month', m.joined) AS DATE), COUNT(DISTINCT m.member_id)
FROM members m JOIN sales s ON s.member_id = m.member_id WHERE s.loaded_on BETWEEN ${bizdate-29} AND ${bizdate} GROUP BY 1

-- case: a report on the last week says which day it was made for
TRUNCATE visit_days;
INSERT INTO visit_days SELECT ${bizdate}, COUNT(*) FROM visits WHERE visited_on BETWEEN ${bizdate-6} AND ${bizdate}

-- case: every copy of a guest is read in a subquery
-- risk: every_snapshot
DELETE FROM visit_facts WHERE dt = '${bizdate:%Y%m%d}';
INSERT INTO visit_facts SELECT v.visit_id, g.plan, v.dt FROM visits v
JOIN (SELECT guest_id, plan FROM guests_df) g ON g.guest_id = v.guest_id WHERE v.dt = '${bizdate:%Y%m%d}'

-- case: two operands of a union can take the same sale
-- risk: overlapping_union
TRUNCATE lifetime_spend;
INSERT INTO lifetime_spend SELECT stall_id, SUM(gross) FROM (
  SELECT stall_id, gross FROM sales WHERE loaded_on <= ${bizdate}
  UNION ALL SELECT stall_id, gross FROM sales WHERE loaded_on >= ${bizdate}) s GROUP BY stall_id

-- case: two operands of a union take different sales
TRUNCATE lifetime_spend;
INSERT INTO lifetime_spend SELECT stall_id, SUM(gross) FROM (
  SELECT stall_id, gross FROM sales WHERE loaded_on < ${bizdate}
  UNION ALL SELECT stall_id, gross FROM sales WHERE loaded_on >= ${bizdate}) s GROUP BY stall_id

-- case: the day is deleted after it is inserted
-- risk: stays_empty
-- shows: without the DELETE
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate};
DELETE FROM sale_facts WHERE day = ${bizdate}

-- case: each of two parts clears the whole day
-- risk: stays_empty
-- shows: without the DELETE
DELETE FROM sale_facts WHERE day = ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate} AND state = 'paid';
DELETE FROM sale_facts WHERE day = ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate} AND state = 'cancelled'

-- case: the day is cleared once for two parts
DELETE FROM sale_facts WHERE day = ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate} AND state = 'paid';
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate} AND state = 'cancelled'

-- case: the table is replaced by one day
-- risk: erases_history
DROP TABLE IF EXISTS visit_days;
CREATE TABLE visit_days AS
SELECT visited_on, COUNT(*) AS visits FROM visits WHERE visited_on = ${bizdate} GROUP BY visited_on

-- case: the table is made again from all days so far
DROP TABLE IF EXISTS visit_days;
CREATE TABLE visit_days AS
SELECT visited_on, COUNT(*) AS visits FROM visits WHERE visited_on <= ${bizdate} GROUP BY visited_on

-- case: the oldest day is deleted after the newest is inserted
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate} ON CONFLICT DO NOTHING;
DELETE FROM sale_facts WHERE day < ${bizdate-90}

-- case: the day that is written as a constant is deleted again
-- risk: stays_empty
INSERT INTO takings SELECT ${bizdate}, stall_id, SUM(gross), NULL FROM sales WHERE loaded_on = ${bizdate} GROUP BY 2;
DELETE FROM takings WHERE ${bizdate} = day

-- case: a MERGE that leaves the day out of its ON
-- dialect: spark
-- risk: erases_history
-- says: match rows on the whole key (day, stall_id)
MERGE INTO takings t USING (
  SELECT loaded_on AS day, stall_id, SUM(gross) AS amount, MAX(sold_at) AS written_at FROM sales
  WHERE loaded_on = ${bizdate} GROUP BY 1, 2) s ON t.stall_id = s.stall_id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *

-- case: a MERGE that sets the day that it matched on
MERGE INTO takings t USING (
  SELECT loaded_on AS day, stall_id, SUM(gross) AS amount FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1, 2) s
ON t.stall_id = s.stall_id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET day = s.day, amount = s.amount
WHEN NOT MATCHED THEN INSERT VALUES (s.day, s.stall_id, s.amount, NULL)

-- case: a MERGE of stars replaces a month with a day
-- dialect: spark
-- risk: partial_total
MERGE INTO monthly t USING (
  SELECT TRUNC(loaded_on, 'MM') AS month, SUM(gross) AS amount FROM sales WHERE loaded_on = ${bizdate} GROUP BY 1) s
ON t.month = s.month WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *

-- case: REPLACE keeps one of several partial totals
-- dialect: mysql
-- risk: repeats_target_key
REPLACE INTO takings SELECT ${bizdate}, stall_id, SUM(gross), NULL FROM sales
WHERE loaded_on = ${bizdate} GROUP BY stall_id, state

-- case: a load in a transaction of its own
BEGIN;
DELETE FROM sale_facts WHERE day = ${bizdate};
INSERT INTO sale_facts SELECT sale_id, loaded_on, gross FROM sales WHERE loaded_on = ${bizdate};
COMMIT
