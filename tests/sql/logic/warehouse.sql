CREATE TABLE accounts (
  account_id INT PRIMARY KEY, email VARCHAR(80) UNIQUE, region VARCHAR(20) NOT NULL, credit DECIMAL(12, 2) NOT NULL,
  referrer_id INT REFERENCES accounts (account_id)
);
CREATE TABLE account_tiers (
  account_id INT NOT NULL REFERENCES accounts (account_id), tier VARCHAR(20) NOT NULL, valid_from DATE NOT NULL,
  valid_to DATE, is_current BOOLEAN NOT NULL, PRIMARY KEY (account_id, valid_from)
);
CREATE TABLE dim_account (
  account_sk INT PRIMARY KEY, region_id INT, account_id INT NOT NULL, segment VARCHAR(20),
  effective_start_date DATE NOT NULL, effective_end_date DATE NOT NULL, current_flag CHAR(1) NOT NULL
);
CREATE TABLE goods (goods_id INT PRIMARY KEY, kind VARCHAR(20) NOT NULL, price DECIMAL(12, 2) NOT NULL);
CREATE TABLE orders (
  order_id INT PRIMARY KEY, account_id INT NOT NULL REFERENCES accounts (account_id), placed_on DATE NOT NULL,
  currency CHAR(3) NOT NULL, total DECIMAL(12, 2) NOT NULL, parcels INT NOT NULL, notes VARCHAR(200)
);
CREATE TABLE lines (
  order_id INT NOT NULL REFERENCES orders (order_id), line_no INT NOT NULL,
  goods_id INT NOT NULL REFERENCES goods (goods_id), units INT NOT NULL, PRIMARY KEY (order_id, line_no)
);
CREATE TABLE payments (
  payment_id INT PRIMARY KEY, order_id INT NOT NULL REFERENCES orders (order_id), attempt INT NOT NULL,
  status VARCHAR(20) NOT NULL, amount DECIMAL(12, 2) NOT NULL, paid_at TIMESTAMP NOT NULL, UNIQUE (order_id, attempt)
);
CREATE TABLE refunds (
  refund_id INT PRIMARY KEY, order_id INT NOT NULL REFERENCES orders (order_id), amount DECIMAL(12, 2) NOT NULL,
  refunded_on DATE NOT NULL
);
CREATE TABLE receipts (receipt_id INT PRIMARY KEY, order_id INT UNIQUE REFERENCES orders (order_id), tax DECIMAL(12, 2));
CREATE TABLE rates (currency CHAR(3), day DATE, rate DECIMAL(12, 6) NOT NULL, PRIMARY KEY (currency, day));
CREATE TABLE bands (band VARCHAR(20) PRIMARY KEY, low DECIMAL(12, 2) NOT NULL, high DECIMAL(12, 2) NOT NULL);
CREATE TABLE daily (
  pay_day DATE NOT NULL, tier VARCHAR(20) NOT NULL, gross DECIMAL(14, 2), net DECIMAL(14, 2), PRIMARY KEY (pay_day, tier)
);
CREATE TABLE shipments (order_id INT, carrier VARCHAR(20), cost DECIMAL(12, 2));
CREATE VIEW order_payments AS SELECT order_id, SUM(amount) AS paid FROM payments GROUP BY order_id;
CREATE VIEW order_lines AS SELECT o.order_id, o.total, l.units FROM orders o JOIN lines l ON l.order_id = o.order_id;
