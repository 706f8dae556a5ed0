"""Links that sign a token's user in once."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from counterfoil.bootstrap import Platform
from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.access.models import SignInLink

router = APIRouter(tags=["access"])


def sign_in_link(platform: Platform, url: str, token: str) -> str:
    """`url` is the server's address."""
    return f"{url.rstrip('/')}/enter?code={platform.sessions.link_code(token)}"


@router.post("/sign-in-links", status_code=201)
def create_link(
    platform: Service, _: Caller, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> SignInLink:
    return SignInLink(path=sign_in_link(platform, "", bearer.credentials))
