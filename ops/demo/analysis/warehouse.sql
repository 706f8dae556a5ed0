-- Generated subscriptions. From 5 August, renewals that are paid by direct debit begin to fail.
CREATE TEMPORARY MACRO chance(seed, n) AS md5_number_lower(seed || n) % 10000 / 10000.0;
CREATE TEMPORARY MACRO one_of(choices, seed, n) AS choices[1 + floor(chance(seed, n) * len(choices))::INTEGER];

CREATE TABLE customers (
  customer_id INTEGER PRIMARY KEY,
  plan TEXT NOT NULL,
  region TEXT NOT NULL,
  channel TEXT NOT NULL,
  payment_method TEXT NOT NULL
);
INSERT INTO customers
SELECT
  n,
  one_of(['basic', 'basic', 'team', 'business'], 'plan', n),
  one_of(['north', 'south', 'east', 'west'], 'region', n),
  one_of(['search', 'referral', 'partner'], 'channel', n),
  one_of(['card', 'card', 'direct debit', 'invoice'], 'payment', n)
FROM range(1, 24001) AS numbers (n);

CREATE TABLE renewals (
  renewal_id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (customer_id),
  due_on DATE NOT NULL,
  renewed BOOLEAN NOT NULL
);
INSERT INTO renewals
SELECT
  customer_id,
  customer_id,
  DATE '2024-04-01' + floor(chance('due', customer_id) * 182)::INTEGER AS due_on,
  chance('renewed', customer_id) < CASE plan WHEN 'basic' THEN 0.84 ELSE 0.9 END
    - CASE WHEN payment_method = 'direct debit' AND due_on >= DATE '2024-08-05' THEN 0.3 ELSE 0 END
FROM customers;
