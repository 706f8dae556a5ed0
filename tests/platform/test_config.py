import pytest

from counterfoil import bundled
from counterfoil.errors import Invalid, Unavailable
from counterfoil.home import Home
from counterfoil.platform.config import ConfigFile
from counterfoil.platform.delivery.contracts import Library


def load(folder, text, encoding="utf-8"):
    Home(folder).config.write_bytes(text.encode(encoding))
    return ConfigFile(Home(folder))()


def test_an_unknown_key_is_named_and_its_value_is_not(tmp_path):
    with pytest.raises(Invalid, match=r"models\.default\.apikey: unknown key") as refusal:
        load(tmp_path, "models: {default: {provider: openai, model: m, apikey: sk-secret}}")

    assert "sk-secret" not in refusal.value.message


@pytest.mark.parametrize("typo", ["api_key:sk-secret", "api_key=sk-secret", "api_key sk-secret"])
def test_a_key_that_ran_into_its_secret_is_not_repeated(tmp_path, typo):
    with pytest.raises(Invalid, match="api_key: write a colon") as refusal:
        load(tmp_path, f"models: {{default: {{provider: openai, model: m, {typo}}}}}")

    assert "sk-secret" not in refusal.value.message


def test_broken_yaml_gives_its_line_and_no_secret(tmp_path):
    with pytest.raises(Invalid, match=r"counterfoil\.yaml:2") as refusal:
        load(tmp_path, "models:\n\tdefault: {api_key: sk-secret}")

    assert "sk-secret" not in refusal.value.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_relative_database_is_beside_the_file(tmp_path, encoding):
    config = load(tmp_path, "sources:\r\n  shop: {dialect: sqlite, url: 'sqlite:///shop.db'}\r\n", encoding)

    assert config.sources["shop"].reading() == f"sqlite:///{tmp_path}/shop.db"


def test_one_variable_and_the_usual_key_are_enough(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_MODEL", "deepseek:deepseek-chat")
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    model = ConfigFile(Home(tmp_path))().models["default"]

    with pytest.raises(Unavailable, match="DEEPSEEK_API_KEY"):
        model.endpoint()
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-1")
    assert model.endpoint().key == "sk-1"


def test_a_providers_usual_key_goes_to_no_other_address(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-1")

    config = load(tmp_path, "models: {default: {provider: openai, model: m, base_url: 'http://127.0.0.1:1/v1'}}")

    assert config.models["default"].endpoint().key == ""


def test_files_in_the_home_add_to_or_replace_the_bundled_ones(tmp_path):
    library = Library([bundled.ROOT, tmp_path])
    assert library().contract("sql").budget.refused_claims >= 3
    (tmp_path / "contracts").mkdir()
    (tmp_path / "contracts/sql.yaml").write_text("{description: Ours, outcomes: [delivered]}")
    (tmp_path / "skills/naming").mkdir(parents=True)
    (tmp_path / "skills/naming/SKILL.md").write_bytes(b"---\r\nname: naming\r\ndescription: Names\r\n---\r\nUse dwd_.")

    assert library().contract("sql").description == "Ours"
    assert library().skills["naming"].body == "Use dwd_."
    assert "dialects" in library().skills

    (tmp_path / "skills/naming/SKILL.md").write_text("no front matter")
    assert library().skills["naming"].body == "Use dwd_."
    with pytest.raises(Invalid, match=r"naming/SKILL\.md"):
        Library([bundled.ROOT, tmp_path])()
