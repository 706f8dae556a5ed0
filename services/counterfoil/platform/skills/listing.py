"""The skill folders as they are now, the broken ones included."""

from collections.abc import Sequence
from pathlib import Path

from counterfoil.connectors.sandbox.python import unavailable_reason
from counterfoil.errors import Invalid
from counterfoil.harness.skills import read_skill, skill_folders, tool_name
from counterfoil.platform.skills.models import SkillEntry


def list_skills(roots: Sequence[Path]) -> list[SkillEntry]:
    return [_entry(folder) for _, folder in sorted(skill_folders(roots).items())]


def _entry(folder: Path) -> SkillEntry:
    try:
        skill = read_skill(folder)
    except Invalid as error:
        # Where the server keeps its files is nobody's business but the operator's.
        return SkillEntry(name=folder.name, problem=error.message.removeprefix(f"{folder.parent.parent}/"))
    tool, problem = (tool_name(skill.name), unavailable_reason()) if skill.runs else (None, None)
    return SkillEntry(name=skill.name, description=skill.description, tool=tool, problem=problem)
