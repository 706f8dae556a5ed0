CREATE TABLE daily_order_summary (
  pay_date DATE NOT NULL,
  tier VARCHAR NOT NULL,
  paid_orders INTEGER NOT NULL,
  gross_revenue DECIMAL(14, 2) NOT NULL,
  refunded DECIMAL(14, 2) NOT NULL,
  net_revenue DECIMAL(14, 2) NOT NULL,
  PRIMARY KEY (pay_date, tier)
);
