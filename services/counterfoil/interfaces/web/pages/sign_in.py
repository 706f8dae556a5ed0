"""Signing in and out, and what a browser remembers."""

from typing import Literal

from fastapi import Request, Response

from counterfoil.interfaces.api.dependencies import Service
from counterfoil.interfaces.web.browser import BrowserRequest
from counterfoil.interfaces.web.language import Language
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.visit import Form
from counterfoil.platform import models

router = page_router()


class Preferences(models.Request):
    language: Language | None = None
    theme: Literal["system", "light", "dark"] | None = None


@router.get("/enter")
def enter(request: Request, platform: Service, code: str = "", to: str = "/") -> Response:
    return _signed_in(BrowserRequest(request), platform, platform.sessions.redeem(code), to)


@router.post("/sign-in")
def sign_in(request: Request, platform: Service, form: Form) -> Response:
    return _signed_in(BrowserRequest(request), platform, platform.sessions.sign_in(form["token"].strip()), form["to"])


@router.post("/sign-out")
def sign_out(request: Request, platform: Service, _: Form) -> Response:
    browser = BrowserRequest(request)
    platform.sessions.sign_out(browser.secret)
    return browser.go("/")


@router.post("/preferences")
def prefer(request: Request, form: Form) -> Response:
    browser = BrowserRequest(request)
    response = browser.go(form["to"])
    for name, value in form.read(Preferences).model_dump(exclude_none=True).items():
        browser.remembering(name, value, response)
    return response


def _signed_in(browser: BrowserRequest, platform: Service, secret: str, destination: str) -> Response:
    platform.sessions.sign_out(browser.secret)
    return browser.holding(secret, browser.go(destination))
