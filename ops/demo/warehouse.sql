CREATE TABLE customers (
  customer_id INTEGER PRIMARY KEY,
  region VARCHAR NOT NULL
);

CREATE TABLE customer_tiers (
  customer_id INTEGER NOT NULL REFERENCES customers (customer_id),
  tier VARCHAR NOT NULL,
  valid_from TIMESTAMP NOT NULL,
  valid_to TIMESTAMP,
  PRIMARY KEY (customer_id, valid_from)
);
COMMENT ON TABLE customer_tiers IS 'History of tiers. A customer has exactly one tier at any time.';
COMMENT ON COLUMN customer_tiers.valid_to IS 'Exclusive. NULL for the current tier.';

CREATE TABLE orders (
  order_id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (customer_id),
  ordered_at TIMESTAMP NOT NULL,
  is_test BOOLEAN NOT NULL
);
COMMENT ON COLUMN orders.is_test IS 'Placed by staff to try the checkout.';

CREATE TABLE payments (
  payment_id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders (order_id),
  status VARCHAR NOT NULL,
  amount DECIMAL(12, 2) NOT NULL,
  paid_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE payments IS 'One row for each try. A retry can log a success again; only the first success of an order moved money.';
COMMENT ON COLUMN payments.status IS 'succeeded or failed';

CREATE TABLE refunds (
  refund_id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders (order_id),
  amount DECIMAL(12, 2) NOT NULL,
  refunded_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE refunds IS 'An order can have several refunds, up to 30 days after it was paid.';
