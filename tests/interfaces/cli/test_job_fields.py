"""The command line cannot import the actions, which takes a second. These tests keep the two in step."""

import subprocess
import sys

import pytest
import typer

from counterfoil.interfaces.cli.main import app
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations.actions import ACTIONS
from counterfoil.platform.operations.requests import OperationRequest

JOB = typer.main.get_command(app).commands["job"]
RENAMED = {"parameters": {"parameter"}, "from_": {"bizdate", "first"}}
NOT_OFFERED = {"run": {"to"}, "apply": {"from_"}}
"""A run's `to` may only repeat its bizdate. `apply` takes its bizdate as a parameter."""
NOT_OFFERED["release"] = {"definitions", "jobs", "retire", "keys", "examples", "exact"}
"""The first two are its arguments, and the others come from a folder, through `counterfoil release`."""


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_is_a_command_with_an_option_for_each_field_of_its_own(action):
    command = JOB.commands[action]
    options = {option.name for option in command.get_params(typer.Context(command))}
    fields = ACTIONS[action].request.model_fields.keys() - OperationRequest.model_fields.keys()
    fields -= NOT_OFFERED.get(action, set())
    if action == "apply":  # It makes no job that could keep them.
        fields -= Settings.model_fields.keys() - {"parameters"}

    assert [name for name in fields if not RENAMED.get(name, {name.removesuffix("_seconds")}) & options] == []


@pytest.mark.parametrize(("words", "unneeded"), [("job", "platform.jobs"), ("job create", "sqlalchemy")])
def test_help_imports_no_more_than_it_needs(words, unneeded):
    script = "from counterfoil.interfaces.cli.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", script, *words.split(), "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert "typer" in done.stderr and unneeded not in done.stderr
