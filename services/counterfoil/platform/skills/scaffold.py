"""A new skill that already works and passes its test, to be changed into the one that is wanted."""

from pathlib import Path

from counterfoil.errors import Conflict, Invalid
from counterfoil.harness.skills import CASES, MANIFEST, NAMING, SCRIPT, is_skill_name

_MANIFEST = """\
---
name: "{name}"
description: Adds each row's share of a column's total. Replace this with what the skill does, and when to use it.
params:
  table: {{type: result, description: The rows.}}
  column: {{type: string, description: The column to take shares of.}}
  digits: {{type: integer, default: 4}}
---

Write here what a model should know to use the skill well: how to prepare its input, and how to read its output.
"""
_SCRIPT = '''\
def execute(table, column, digits):
    """A `result` param arrives as a pandas DataFrame. Return a DataFrame, or anything that JSON can hold."""
    if column not in table:
        raise ValueError(f"there is no column {column}")
    return table.assign(share=(table[column] / table[column].sum()).round(digits))
'''
_CASES = """\
- name: Shares add up to one
  params:
    table: [{region: north, sales: 30}, {region: south, sales: 10}]
    column: sales
  expect: [{region: north, sales: 30, share: 0.75}, {region: south, sales: 10, share: 0.25}]

- name: A missing column is named
  params: {table: [{sales: 1}], column: profit}
  error: there is no column profit
"""


def scaffold(parent: Path, name: str) -> Path:
    if not is_skill_name(name):
        raise Invalid("invalid_name", f"a skill cannot have this name; {NAMING}")
    folder = parent / name
    if folder.exists():
        raise Conflict("skill_exists", f"{folder} exists already; choose another name")
    try:
        folder.mkdir(parents=True)
        for file, text in {SCRIPT: _SCRIPT, CASES: _CASES, MANIFEST: _MANIFEST.format(name=name)}.items():
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise Invalid("unwritable", f"{folder} cannot be written: {error.strerror}") from None
    return folder
