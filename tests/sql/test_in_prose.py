import pytest

from counterfoil.sql.in_prose import statements_in


@pytest.mark.parametrize(
    "text",
    [
        "```sql\nSELECT 1\n```",
        "```\n-- totals\nwith t as (select 1) select * from t\n```",
        "```sql\nINSERT INTO daily (day, ...",
        "Here you go: select day from orders",
        "Run SELECT day\nFROM orders\nWHERE amount > 1.5; and you are done.",
        "Use select day from orders where amount > 3;",
        "Use `DELETE FROM daily`.",
        "可以用SELECT day FROM orders。",
    ],
)
def test_a_statement_is_spotted(text):
    assert list(statements_in(text, "postgres"))


@pytest.mark.parametrize(
    "text",
    [
        "Select one from orders.",
        "You can select rows from orders.",
        "It uses a SELECT with a GROUP BY, and `SUM(amount)`.",
        "The job runs DELETE and then INSERT.",
        "```\nday | total\n```",
    ],
)
def test_prose_about_sql_is_not(text):
    assert not list(statements_in(text, "postgres"))
