"""Lets in only those who have the token, and only from the app's own pages."""

import re
import secrets
from collections.abc import Collection
from urllib.parse import urlencode

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    # To a browser, other ports of this computer are the same site. So their pages could send the cookie along.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_COOKIE_SECONDS = 30 * 24 * 3600
_NO_TOKEN = (
    "Open the address that cardsim serve printed, or scan its code. Each start has a new one. Your games are safe.\n\n"
    "Åpne adressen som cardsim serve skrev ut, eller skann koden. Hver start har en ny. Spillene dine er trygge."
)


class Gate:
    """Each start has a new token. So to shut everybody out, start the app again."""

    def __init__(self, hosts: Collection[str], port: int) -> None:
        self._hosts = hosts
        self._port = port
        self._token = secrets.token_urlsafe(24)
        self._single_use_token: str | None = None
        self._cookie = f"cardsim-{port}"  # all ports of a host share their cookies

    def address(self, host: str, token: str | None = None) -> str:
        return f"http://{host}:{self._port}/?{urlencode({'token': token or self._token})}"

    def address_for_one_use(self, host: str) -> str:
        """This is for a browser's command line, which the computer's other users can read."""
        self._single_use_token = secrets.token_urlsafe(24)
        return self.address(host, self._single_use_token)

    async def __call__(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await self._answer(request, call_next)
        response.headers.update(_HEADERS)
        return response

    async def _answer(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        host = request.headers.get("host", "")
        # Another name means that a stranger's domain has been pointed at this computer.
        if re.sub(r":\d+$", "", host.lower()) not in self._hosts:
            return PlainTextResponse("The app does not go by that name. Open the address that it printed.", 403)
        has_other_origin = request.headers.get("origin") not in (None, f"http://{host}")
        comes_from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # A link elsewhere may lead to the first page.
        if has_other_origin or (comes_from_elsewhere and request.url.path != "/"):
            return PlainTextResponse("The app answers only its own pages.", 403)

        has_token = self._takes(request.query_params.get("token", ""))
        if not has_token and not _is_same(request.cookies.get(self._cookie, ""), self._token):
            return PlainTextResponse(_NO_TOKEN, 403)
        response = await call_next(request)
        if has_token:
            # A phone that came from its camera would hold back a strict cookie at every reload.
            response.set_cookie(self._cookie, self._token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
        return response

    def _takes(self, token: str) -> bool:
        if self._single_use_token and _is_same(token, self._single_use_token):
            self._single_use_token = None
            return True
        return _is_same(token, self._token)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
