def test_a_mask_set_on_the_grants_page_holds_on_the_query_page(shop, visitor):
    hidden = {"mask": "customers.name=redact\r\n", "rows": "customers=city = 'north'"}
    grants = visitor(shop.admin).send_form("/access/grants", subject=shop.author.name, source=shop.name, **hidden)
    assert "customers.name: redact" in grants.text

    browser = visitor(shop.author)
    page = browser.send_form(f"/sources/{shop.name}/query", sql="SELECT name, '<b>' || city AS \"<i>\" FROM customers")
    assert page.url.path.startswith("/results/res_")
    assert "&lt;b&gt;north" in page.text
    assert "<i>" not in page.text
    assert browser.get(f"{page.url.path}/export").text == "name,<i>\r\n,<b>north\r\n"
    assert page.url.path in browser.get(f"/sources/{shop.name}/query").text
    assert visitor(shop.user(tables=["orders"])).get(page.url.path).status_code == 404
