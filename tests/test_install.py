import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

from tests.processes import environment

ROOT = Path(__file__).parents[1]


def test_the_image_is_built_from_all_that_the_wheel_carries():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    admitted = (ROOT / "ops/deploy/Dockerfile.dockerignore").read_text().splitlines()

    assert [path for path in wheel["force-include"] if f"!{path}" not in admitted] == []


@pytest.mark.heavy
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installation_without_extras_plays_the_demo(tmp_path, origin):
    requirement = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
        [requirement] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", requirement], check=True)

    command = [tmp_path / "venv/bin/counterfoil", "demo", "--once"]
    demo = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path / "home"), capture_output=True, text=True)

    assert demo.returncode == 0, demo.stderr
    assert "The second run left them unchanged" in demo.stdout
