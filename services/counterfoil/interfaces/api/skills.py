"""The skills that agents can be given."""

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.models import Page
from counterfoil.platform.skills.listing import list_skills
from counterfoil.platform.skills.models import SkillEntry

router = APIRouter(prefix="/skills", tags=["skills"])


@router.get("")
def get_skills(platform: Service, _: Caller) -> Page[SkillEntry]:
    return Page(items=list_skills(platform.library.roots))
