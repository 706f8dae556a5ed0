"""`counterfoil skill`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from counterfoil import bundled
from counterfoil.errors import Invalid, NotFound
from counterfoil.home import Home
from counterfoil.interfaces.cli.output import Format, Limit, show, show_list
from counterfoil.interfaces.cli.remote import client, group

app = group("Instructions and scripts that agents can use.")


@app.command()
def new(
    name: str,
    folder: Annotated[Path | None, typer.Option(help="Where to put it. Default: skills/ in the home folder.")] = None,
) -> None:
    """Write a working skill with a test, to change into your own."""
    from counterfoil.platform.skills.scaffold import scaffold

    home = Home.from_environment()
    if folder is None:
        home.create()
    made = scaffold(folder or home.path / "skills", name)
    show(f"Wrote SKILL.md, run.py and tests.yaml in {made}")
    show(f"Edit them, then run: counterfoil skill test {made if folder else name}")


@app.command()
def test(skills: Annotated[list[str] | None, typer.Argument(help="Names or folders. Default: all.")] = None) -> None:
    """Check skills and run their cases in the sandbox. No server. Exits with 1 if one is broken or fails."""
    from counterfoil.harness.skills import skill_folders

    installed = skill_folders([bundled.ROOT, Home.from_environment().path])
    folders = [_folder(given, installed) for given in skills or installed]
    raise typer.Exit(int(False in [_passes(folder) for folder in folders]))


@app.command("list")
def list_skills(limit: Limit = 200, format_: Format = "text") -> None:
    """List the server's skills, with the problem of any that cannot be used."""
    show_list(client().skills.list(), ("name", "tool", "problem", "description"), format_, limit, "None.")


def _folder(given: str, installed: dict[str, Path]) -> Path:
    if given in installed:
        return installed[given]
    path = Path(given).resolve()
    if not path.exists():
        raise NotFound("unknown_skill", f"{given} is not a folder or a skill; choose from {', '.join(installed)}")
    return path if path.is_dir() else path.parent


def _passes(folder: Path) -> bool:
    from counterfoil.harness.skills import read_skill
    from counterfoil.platform.skills.testing import run_cases

    try:
        skill = read_skill(folder)
        verdicts = run_cases(skill, folder) if skill.runs else ()
    except Invalid as error:
        show(f"BROKEN  {error.message}")
        return False
    if not skill.runs:
        show(f"ok      {skill.name}: well formed, with nothing to run")
    passed = True
    for verdict in verdicts:
        show(f"{'FAILED' if verdict.failure else 'ok':8}{skill.name}: {verdict.case}")
        if verdict.failure:
            show(textwrap.indent(verdict.failure, " " * 8))
            passed = False
    return passed
