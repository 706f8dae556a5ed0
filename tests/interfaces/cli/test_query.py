from tests.processes import run


def test_query_prints_rows_or_exports_them(shop, tmp_path):
    def counterfoil(*arguments):
        return run(tmp_path, *arguments, COUNTERFOIL_URL=shop.service.url, COUNTERFOIL_TOKEN=shop.author.token)

    printed = counterfoil("query", "SELECT name, NULL AS missing, 1.5 AS n FROM customers")
    assert printed.stdout.split() == ["name", "missing", "n", "first", "NULL", "1.5"]

    [stored] = shop.author.queries.results(shop.name)
    assert f"1 row, stored as {stored.id}" in printed.stderr
    assert counterfoil("result", "show", stored.id, "-o", str(tmp_path / "out.csv")).returncode == 0
    assert (tmp_path / "out.csv").read_text() == "name,missing,n\nfirst,,1.5\n"
