"""HTTP requests for the channels that post over httpx, with each failure sorted for the sender."""

from typing import Any

import httpx

from bot.channels.base import HTTP_SECONDS, TryLater, UnclearFailure, Undeliverable
from reflection.json_text import parse_json
from reflection.records.base import HOUR
from reflection.wording import say

NEVER_TAKEN = (400, 413, 415, 422)
NOT_CONNECTED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)  # so the post cannot be the cause


class WebClient:
    def __init__(self) -> None:
        self.client = httpx.AsyncClient(timeout=HTTP_SECONDS)

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        """The errors name only the host, since the rest of the address is often the secret."""
        host = httpx.URL(url).host
        try:
            response = await self.client.request(method, url, **options)
        except httpx.HTTPError as error:
            failure = TryLater if isinstance(error, NOT_CONNECTED) else UnclearFailure
            raise failure(say("web.unreachable", host=host, cause=type(error).__name__)) from None
        if response.is_success:
            return response
        reason = say("web.status", host=host, status=response.status_code)
        if response.status_code in NEVER_TAKEN:
            raise Undeliverable(reason)
        wait = response.headers.get("Retry-After", "")
        failure = TryLater if wait and response.status_code == 429 else UnclearFailure
        raise failure(reason, min(int(wait), HOUR) if wait.isdecimal() else None)

    async def json(self, method: str, url: str, **options: Any) -> dict[str, Any]:
        if not isinstance(reply := parse_json((await self.request(method, url, **options)).content), dict):
            raise UnclearFailure(say("web.not_json", host=httpx.URL(url).host))
        return reply
