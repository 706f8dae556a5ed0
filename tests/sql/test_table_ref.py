from counterfoil.sql.table_ref import TableRef


def test_a_table_is_spelled_with_its_source_only_elsewhere():
    table = TableRef.parse("sales.orders", "shop")

    assert table == TableRef.parse("shop::sales.orders", "mart") == TableRef("shop", "sales.orders")
    assert (table.spelled_in("shop"), table.spelled_in("mart")) == ("sales.orders", "shop::sales.orders")


def test_the_key_ignores_a_default_schema_and_keeps_the_source():
    assert TableRef("shop", "public.orders").key == TableRef("shop", "orders").key
    assert TableRef("shop", "orders").key != TableRef("mart", "orders").key
