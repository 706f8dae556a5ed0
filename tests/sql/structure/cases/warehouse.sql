CREATE TABLE customers (id BIGINT NOT NULL, name VARCHAR(80), tier VARCHAR(10), joined DATE, PRIMARY KEY (id));
CREATE TABLE orders (id BIGINT NOT NULL, customer_id BIGINT, status VARCHAR(10), amount DECIMAL(12, 2), placed_at TIMESTAMP, PRIMARY KEY (id));
CREATE TABLE payments (payment_id BIGINT NOT NULL, order_id BIGINT, amount DECIMAL(12, 2), rate FLOAT, paid_on DATE, PRIMARY KEY (payment_id));
CREATE TABLE daily (pay_day DATE NOT NULL, tier VARCHAR(10) NOT NULL, revenue DECIMAL(14, 2), PRIMARY KEY (pay_day, tier));
