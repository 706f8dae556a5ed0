-- case: outputs fill the columns of their names
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, pay_day, note FROM orders

-- case: a mapping renames, and case does not matter
/* sync
into: dw::public.Orders
mode: upsert
key: [ORDER_ID]
columns: {note: Buyer}
*/
WITH paid AS (SELECT * FROM orders) SELECT order_id, amount, pay_day, buyer FROM paid;

-- case: a column that may be NULL is left out
-- found: risk unwritten_columns
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, pay_day FROM orders

-- case: a required column is left out
-- found: error unwritten_columns
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, note FROM orders

-- case: an output has nowhere to go
-- found: error unknown_column
-- says: did you mean "note"
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, pay_day, note AS notes FROM orders

-- case: two outputs go to one column
-- found: error ambiguous_column
/* sync
into: dw::orders
mode: replace
columns: {note: buyer}
*/
SELECT order_id, amount, pay_day, note, buyer FROM orders

-- case: a computed column is written
-- found: error generated_column
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, pay_day, note, amount AS doubled FROM orders

-- case: decimals, digits, characters and fractions of a second are lost
-- found: risk lossy_type, risk lossy_type, risk lossy_type, risk lossy_type
-- says: numbers with over 2 decimals
/* sync
into: dw::narrow
mode: replace
*/
SELECT order_id AS n, amount AS d, note AS s, created_at AS t FROM orders

-- case: the query rounds on purpose
-- found: note untyped_output, note untyped_output
/* sync
into: dw::narrow
mode: replace
*/
SELECT customer_id AS n, CAST(amount AS DECIMAL(10, 2)) AS d, LEFT(note, 5) AS s, NOW() AS t FROM orders

-- case: a date is no number
-- found: error incompatible_type
/* sync
into: dw::narrow
mode: replace
*/
SELECT pay_day AS n, NULL AS d, NULL AS s, NULL AS t FROM orders

-- case: an outer join brings NULL into a required column
-- found: risk null_into_required
/* sync
into: dw::orders
mode: replace
*/
SELECT o.order_id, o.amount, c.joined AS pay_day, o.note FROM orders o LEFT JOIN customers c USING (customer_id)

-- case: a filter keeps NULL out
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, refund_day AS pay_day, note FROM orders WHERE refund_day IS NOT NULL

-- case: a time without a zone meets one with a zone
-- found: risk assumed_time_zone
/* sync
into: dw::events
mode: replace
*/
SELECT created_at AS happened FROM orders

-- case: the upsert's key is not the target's
-- found: error not_a_key, risk duplicate_keys
/* sync
into: dw::orders
mode: upsert
key: pay_day
*/
SELECT order_id, amount, pay_day, note FROM orders

-- case: a join repeats the key
-- found: risk duplicate_keys
/* sync
into: dw::orders
mode: upsert
key: order_id
*/
SELECT o.order_id, o.amount, o.pay_day, o.note FROM orders o JOIN items i ON i.order_id = o.order_id

-- case: a source without a key proves nothing
-- unchecked: without a key of log
/* sync
into: dw::parents
mode: upsert
key: id
*/
SELECT id FROM log

-- case: one day's rows replace the whole table
-- found: risk overwrite_erases
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amount, pay_day, note FROM orders WHERE pay_day = '${bizdate}'

-- case: deleting would reach another table
-- found: risk referenced_target
/* sync
into: dw::parents
mode: replace
*/
SELECT customer_id AS id FROM customers

-- case: the window is the filter, inside a CTE
/* sync
into: dw::orders
mode: replace
window: {column: pay_day, days: 3}
*/
WITH recent AS (SELECT * FROM orders WHERE pay_day BETWEEN ${bizdate-2} AND ${bizdate} AND amount > 0)
SELECT order_id, amount, pay_day, note FROM recent

-- case: the window is the day of a timestamp
-- found: note untyped_output
/* sync
into: dw::orders
mode: replace
window: pay_day
*/
SELECT order_id, amount, DATE(created_at) AS pay_day, note FROM orders
WHERE created_at >= '${bizdate}' AND created_at < DATE_ADD('${bizdate}', INTERVAL 1 DAY)

-- case: a snapshot is stamped with its day
/* sync
into: dw::snapshots
mode: replace
window: {column: dt, format: "%Y%m%d"}
*/
SELECT customer_id, '${bizdate:%Y%m%d}' AS dt FROM customers

-- case: a day is spelled otherwise than the window says
-- found: error window_mismatch
/* sync
into: dw::snapshots
mode: replace
window: dt
*/
SELECT customer_id, '${bizdate:%Y%m%d}' AS dt FROM customers

-- case: the window deletes more than the query gives
-- found: error window_mismatch
-- says: deleted and not written again
/* sync
into: dw::orders
mode: replace
window: {column: pay_day, days: 3}
*/
SELECT order_id, amount, pay_day, note FROM orders WHERE pay_day = '${bizdate}'

-- case: the query gives more than the window
-- found: error window_mismatch
/* sync
into: dw::orders
mode: replace
window: pay_day
*/
SELECT order_id, amount, pay_day, note FROM orders WHERE pay_day > ${bizdate-2} AND pay_day <= ${bizdate}

-- case: a fixed day is not the bizdate
-- found: error window_mismatch
/* sync
into: dw::orders
mode: replace
window: pay_day
*/
SELECT order_id, amount, pay_day, note FROM orders WHERE pay_day = '2024-01-17'

-- case: the filter is on another column
-- found: risk window_unproved
/* sync
into: dw::orders
mode: replace
window: pay_day
*/
SELECT order_id, amount, pay_day, note FROM orders WHERE refund_day = '${bizdate}'

-- case: an instant is filtered by the days of Shanghai, in which the query runs
/* sync
into: dw::events
mode: replace
window: happened
timezone: Asia/Shanghai
*/
SELECT paid_at AS happened FROM orders WHERE paid_at >= '${bizdate}' AND paid_at < '${bizdate+1}'

-- case: an instant is filtered by the days of Shanghai, given in UTC
/* sync
into: dw::events
mode: replace
window: happened
timezone: Asia/Shanghai
*/
SELECT paid_at AS happened FROM orders WHERE paid_at >= '${bizdate-1} 16:00+00:00' AND paid_at < '${bizdate} 16:00+00:00'

-- case: an instant is filtered from 16:00 in Shanghai, and the window has whole days
-- found: error window_mismatch
/* sync
into: dw::events
mode: replace
window: happened
timezone: Asia/Shanghai
*/
SELECT paid_at AS happened FROM orders WHERE paid_at >= '${bizdate-1} 16:00:00' AND paid_at < '${bizdate} 16:00:00'

-- case: the query gets the ordinary checks
-- found: error unknown_column
/* sync
into: dw::orders
mode: replace
*/
SELECT order_id, amout, pay_day, note FROM orders

-- case: a sync writes nothing itself
-- found: error invalid_sync
/* sync
into: dw::orders
mode: replace
*/
DELETE FROM log; SELECT order_id, amount, pay_day, note FROM orders

-- case: the target is unknown
-- found: error unknown_table
/* sync
into: dw::order
mode: replace
*/
SELECT order_id FROM orders

-- case: a setting is misspelt
-- found: error invalid_sync
-- says: line 4: the sync header: windw: unknown key
/* sync
into: dw::orders
mode: replace
windw: pay_day
*/
SELECT order_id FROM orders

-- case: a setting is given twice
-- found: error invalid_sync
-- says: mode is given twice
/* sync
into: dw::orders
mode: upsert
mode: replace
*/
SELECT order_id FROM orders

-- case: a colon has no space after it
-- found: error invalid_sync
/* sync
into:dw::orders
mode:replace
*/
SELECT order_id FROM orders
