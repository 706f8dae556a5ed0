import json

from tests.processes import run
from tests.service import FANS_OUT

MENDED = "SELECT SUM(amount) AS total FROM orders WHERE order_id IN (SELECT order_id FROM items)"
PROPOSAL = """
- name: one order
  given: {orders: [{order_id: 1, amount: 7}], items: [{order_id: 1}]}
  expect: [{total: 7}]
"""


def test_examples_are_kept_proposed_accepted_and_removed_and_show_what_a_revision_changed(shop, tmp_path):
    def artifact(*arguments, user=shop.author):
        return run(tmp_path, "artifact", *arguments, COUNTERFOIL_URL=shop.service.url, COUNTERFOIL_TOKEN=user.token)

    def post(path, body):
        return shop.author.http.post(f"/v1/artifacts{path}", json=body).raise_for_status().json()

    def statuses():
        return {each.name: each.status for each in shop.author.artifacts.examples(id_)}

    post("", {"source": shop.name, "name": "totals", "sql": FANS_OUT})
    [id_] = (each.id for each in shop.author.artifacts.search(source=shop.name))
    agent = shop.service.user("author", name=shop.author.name, agent=True)
    (tmp_path / "more.yaml").write_text(PROPOSAL)

    assert "lacks" in artifact("example", "keep", id_, "fan_out", "--name", "once").stdout
    post(f"/{id_}/revisions", {"sql": MENDED, "base": 1})
    assert 'On the example "once"' in artifact("diff", id_).stdout

    added = artifact("example", "add", id_, tmp_path / "more.yaml", "--format", "json", user=agent)
    [proposed] = (each["id"] for each in json.loads(added.stdout)["examples"])
    assert artifact("example", "accept", id_, proposed, user=agent).returncode != 0
    assert f"# {proposed}, proposed\n- name: one order" in artifact("example", "show", id_).stdout

    assert artifact("example", "accept", id_, proposed).returncode == 0
    assert statuses() == {"once": "accepted", "one order": "accepted"}
    artifact("example", "remove", id_, proposed)
    listed = artifact("example", "list", id_).stdout
    assert "once" in listed
    assert proposed not in listed
