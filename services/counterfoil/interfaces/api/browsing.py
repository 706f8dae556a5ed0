"""What the web agent saw."""

from fastapi import APIRouter, Response

from counterfoil.interfaces.api.dependencies import Caller, Service

router = APIRouter(prefix="/screenshots", tags=["commands"])


@router.get("/{id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_screenshot(platform: Service, actor: Caller, id: str) -> Response:
    """By the id in a `browsed` event."""
    return Response(platform.browsing_records.screenshot(actor, id), media_type="image/jpeg")
