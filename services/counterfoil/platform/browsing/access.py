"""Who may browse, and whether anyone can."""

from collections.abc import Callable

from counterfoil.connectors.browser.models import BrowserSettings
from counterfoil.errors import Forbidden, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.scopes import WEB, toolset_scope
from counterfoil.platform.config import Config


def require_grant(actor: Actor) -> None:
    actor.require("author")
    if not actor.sees(toolset_scope(WEB)):
        how = f"an admin can run `counterfoil toolset grant {actor.name} {WEB}`"
        raise Forbidden("toolset_grant_required", f"{actor.name} has no grant of the browser; {how}")


def browser_settings(config: Callable[[], Config]) -> BrowserSettings:
    web = config().web
    if not web.origins:
        raise Unavailable(
            "no_origins", "the web agent may reach no site; list some under web.origins in counterfoil.yaml"
        )

    def password_for(origin: str) -> str | None:
        return secret.reveal() if (secret := config().web.passwords.get(origin)) else None

    limits = web.timeout_seconds, web.max_download_bytes
    return BrowserSettings(lambda: config().web.origins, web.chromium, web.sandbox, *limits, password_for)
