-- case: aliases and date parts
-- outcome: valid
SELECT DATEDIFF(day, placed_at, GETDATE()) AS age, age / 7, DATEADD(month, 1, placed_at), DATE_PART(dow, placed_at), NVL(status, 'x'), SYSDATE,
  TRUNC(placed_at) = '2024-01-01', CONVERT_TIMEZONE('UTC', placed_at), RATIO_TO_REPORT(amount) OVER (), status + 'x' FROM orders WHERE age > 1

-- case: a staged load
-- outcome: valid
CREATE TEMP TABLE stage (LIKE daily);
INSERT INTO stage SELECT joined, LISTAGG(tier, ',') WITHIN GROUP (ORDER BY id), APPROXIMATE COUNT(DISTINCT id) FROM customers GROUP BY 1;
DELETE FROM daily USING stage WHERE daily.pay_day = stage.pay_day;
INSERT INTO daily SELECT * FROM stage
