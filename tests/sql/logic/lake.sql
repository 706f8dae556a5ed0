CREATE TABLE events (user_id BIGINT, amount DOUBLE, tags ARRAY<STRING>) PARTITIONED BY (dt STRING);
CREATE TABLE users (user_id BIGINT, city STRING) PARTITIONED BY (dt STRING);
CREATE TABLE user_history (user_id BIGINT, city STRING, start_dt STRING, end_dt STRING);
CREATE TABLE totals (user_id BIGINT, amount DOUBLE) PARTITIONED BY (dt STRING);
CREATE TABLE shops (shop_id BIGINT, user_id BIGINT) PARTITIONED BY (country STRING);
CREATE TABLE users_df (user_id BIGINT, amount DOUBLE) PARTITIONED BY (dt STRING);
CREATE TABLE spend (user_id BIGINT, amount DOUBLE);
