"""Skills: folders that hold a `SKILL.md`, whose front matter gives the name and description."""

import re
from pathlib import Path

from pydantic import BaseModel, Field

from counterfoil.errors import Invalid
from counterfoil.harness.snapshot import Skill
from counterfoil.text import decode
from counterfoil.validation import parse_yaml

_LAYOUT = re.compile(r"\s*(?P<front>---[ \t]*\n.*?)^---[ \t]*$(?P<body>.*)", re.DOTALL | re.MULTILINE)


class _FrontMatter(BaseModel):
    name: str = Field(min_length=1, max_length=64)
    description: str = Field(min_length=1, max_length=1024)


def read_skill(path: Path) -> Skill:
    layout = _LAYOUT.fullmatch("\n".join(decode(path.read_bytes()).splitlines()))
    if layout is None:
        raise Invalid("invalid_file", f"{path}: it must begin with `name` and `description` between two --- lines")
    front = parse_yaml(layout["front"], _FrontMatter, path)
    return Skill(name=front.name, description=" ".join(front.description.split()), body=layout["body"].strip())
