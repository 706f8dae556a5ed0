from counterfoil.platform.importing.models import ScriptFile


def test_importing_again_follows_the_contract_both_ways(shop):
    def bring():
        [outcome] = shop.author.artifacts.import_scripts(shop.name, [ScriptFile(name="drop", sql="DROP TABLE daily")])
        report_id = shop.author.artifacts.revision(outcome.artifact).report_id
        return outcome.revision, outcome.report.levels["content"].status, report_id

    contract = shop.service.platform.home.path / "contracts" / "sql.yaml"
    contract.parent.mkdir(exist_ok=True)
    refused = bring()
    assert (refused[:2], bring()) == ((1, "failed"), refused)
    try:
        contract.write_text("extends: sql\nstatements: [drop_table]\n")
        allowed = bring()
        assert (allowed[:2], bring()) == ((1, "passed"), allowed)
    finally:
        contract.unlink()
    assert bring()[:2] == (1, "failed")
