from counterfoil.platform.models import View


class SkillEntry(View):
    name: str
    description: str = ""
    tool: str | None = None
    """If it runs."""
    problem: str | None = None
    """Why it cannot be used."""
