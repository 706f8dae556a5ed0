from tests.service import LOAD


def test_smoke(shop):
    d = shop.author.artifacts.create(shop.name, "d", "CREATE TABLE new_t (a INT PRIMARY KEY)")
    o = shop.author.operations.request("apply", artifact=d.artifact, wait=10)
    o = shop.admin.operations.approve(o.id, wait=10)
    assert o.status == "succeeded", o.reason
    r = shop.author.artifacts.create(shop.name, "l", LOAD)
    o = shop.author.operations.request("create", "j", artifact=r.artifact, cron="0 2 * * *", confirm=["logic"], wait=10)
    assert o.status == "succeeded", o.reason
    o = shop.author.operations.request("run", "j", bizdate="2024-03-01", wait=10)
    o = shop.admin.operations.approve(o.id, wait=10)
    assert o.status == "succeeded", o.reason
    print(o.model_dump_json(), shop.author.jobs.get("j"))
    assert shop.rows("select * from daily") == [("2024-03-01", 30)]
