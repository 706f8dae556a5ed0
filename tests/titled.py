"""Cases in plain SQL files. `-- case: TITLE` starts one, and `-- key: value` lines under it say what is expected."""

import re

import pytest


def titled_cases(path):
    for block in re.split(r"^-- case: ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        title, *lines = block.splitlines()
        fields = {}
        while lines and (field := re.fullmatch(r"-- (\w+): (.*)", lines[0])):
            fields[field[1]] = field[2]
            del lines[0]
        yield pytest.param("\n".join(lines).strip(), fields, id=title)
