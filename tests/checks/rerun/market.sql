CREATE TABLE members (member_id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, town VARCHAR(40), joined DATE NOT NULL,
  is_test BOOLEAN NOT NULL);
CREATE TABLE stalls (stall_id INT PRIMARY KEY, hall VARCHAR(10) NOT NULL CHECK (hall IN ('north', 'south')));
CREATE TABLE sales (sale_id INT PRIMARY KEY, member_id INT REFERENCES members (member_id),
  stall_id INT NOT NULL REFERENCES stalls (stall_id), state VARCHAR(10) NOT NULL CHECK (state IN ('paid', 'cancelled')),
  channel VARCHAR(10), gross INT NOT NULL, rebate INT, sold_at TIMESTAMP NOT NULL, loaded_on DATE NOT NULL);
CREATE TABLE items (sale_id INT NOT NULL REFERENCES sales (sale_id), position INT NOT NULL, units INT NOT NULL,
  PRIMARY KEY (sale_id, position));
CREATE TABLE fees (fee_id INT PRIMARY KEY, stall_id INT NOT NULL REFERENCES stalls (stall_id), amount INT NOT NULL,
  day DATE NOT NULL, is_void BOOLEAN NOT NULL);
COMMENT ON COLUMN fees.is_void IS 'Soft delete';
CREATE TABLE counted (stall_id INT NOT NULL, crate INT NOT NULL, units INT NOT NULL, PRIMARY KEY (stall_id, crate));

CREATE TABLE takings (day DATE NOT NULL, stall_id INT NOT NULL, amount BIGINT, written_at TIMESTAMP,
  PRIMARY KEY (day, stall_id));
CREATE TABLE monthly (month DATE PRIMARY KEY, amount BIGINT);
CREATE TABLE sale_facts (sale_id INT PRIMARY KEY, day DATE NOT NULL, amount INT);
CREATE TABLE stg_sales (sale_id INT PRIMARY KEY, day DATE NOT NULL, amount INT);
CREATE TABLE stall_scores (stall_id INT PRIMARY KEY, amount BIGINT, as_of DATE);
CREATE TABLE lifetime_spend (member_id INT PRIMARY KEY, amount BIGINT);
CREATE TABLE dim_member (member_id INT PRIMARY KEY, name VARCHAR(40), town VARCHAR(40));
CREATE TABLE member_versions (member_id INT NOT NULL, town VARCHAR(40), valid_from DATE NOT NULL, valid_to DATE,
  PRIMARY KEY (member_id, valid_from));
CREATE TABLE stock (stall_id INT NOT NULL, crate INT NOT NULL, units INT NOT NULL, PRIMARY KEY (stall_id, crate));

-- These declare nothing, as is usual in a lake.
CREATE TABLE visits (visit_id BIGINT, guest_id BIGINT, minutes INT, visited_on DATE, day_key INT, dt VARCHAR(10));
COMMENT ON COLUMN visits.dt IS 'yyyyMMdd';
CREATE TABLE guests_df (guest_id BIGINT, plan VARCHAR(10), joined DATE, dt VARCHAR(10));
CREATE TABLE visit_days (visited_on DATE, visits BIGINT);
CREATE TABLE visit_facts (visit_id BIGINT, plan VARCHAR(10), dt VARCHAR(10));
CREATE TABLE dim_guest (guest_id BIGINT, plan VARCHAR(10), joined DATE);
CREATE TABLE guest_plans (guest_id BIGINT, plan VARCHAR(10), start_dt VARCHAR(10), end_dt VARCHAR(10));
