"""The source, the requests, and the turns with which the scripted model answers them."""

import re

from tests.scripted_model import call, finish, save

DIALECT = "sqlite"
DDL = """
CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT);
CREATE TABLE orders (
  order_id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers,
  day DATE NOT NULL, amount INTEGER NOT NULL
);
CREATE TABLE items (
  order_id INTEGER NOT NULL REFERENCES orders, line INTEGER NOT NULL, sku TEXT, PRIMARY KEY (order_id, line)
);
CREATE TABLE refunds (refund_id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders, amount INTEGER);
CREATE TABLE daily (day DATE PRIMARY KEY, total INTEGER);
"""
SQL = """SELECT o.day, c.city, COUNT(*) AS orders, SUM(o.amount) AS total_{0}
FROM orders o
JOIN customers c ON c.customer_id = o.customer_id
WHERE o.amount > {0}
GROUP BY o.day, c.city"""


def request(number: int, calls: int) -> str:
    return f"Sum the orders above {number} by day and city, in {calls} replies."


def turns(text: str) -> list[list[dict]]:
    number, calls = map(int, re.findall(r"\d+", text))
    saving, claim = save(f"totals_{number}", SQL.format(number)), finish("One row is one day in one city.")
    if calls == 1:
        return [[saving, claim]]
    return [[call("search_tables", query="orders by city")], [call("read_table", name="orders")], [saving], [claim]]
