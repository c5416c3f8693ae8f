"""The two ways to reach a model: straight over HTTP, or through the agent that it is borrowed from."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

import httpx

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.llm.responses import NOT_REACHED, TOO_SLOW
from reflection.records.endpoint import Endpoint, Response
from reflection.wording import say

CONNECT_SECONDS = 20
MAX_BODY_BYTES = 2_000_000

Transport = Callable[[dict[str, Any]], Response]  # takes the body of a chat completions request

_ssl_context = cache(httpx.create_ssl_context)


def over_http(endpoint: Endpoint, seconds: int) -> Transport:
    base, mark, query = endpoint.base_url.partition("?")
    url = base.rstrip("/").removesuffix("/chat/completions") + "/chat/completions" + mark + query
    headers = ({"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}) | endpoint.headers

    async def post(request: dict[str, Any]) -> Response:
        async with (
            asyncio.timeout(seconds),  # httpx times each read, and a busy provider sends blank lines
            httpx.AsyncClient(verify=_ssl_context(), timeout=httpx.Timeout(None, connect=CONNECT_SECONDS)) as client,
            client.stream("POST", url, headers=headers, json=request) as response,
        ):
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return Response(TOO_SLOW, say("model.endless"))
        wait = response.headers.get("Retry-After", "")
        return Response(response.status_code, body.decode(errors="replace"), float(wait) if wait.isdecimal() else None)

    def send(request: dict[str, Any]) -> Response:
        try:
            return asyncio.run(post(request))
        except TimeoutError:
            return Response(TOO_SLOW, say("model.slow", seconds=seconds))
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
            return Response(NOT_REACHED, say("model.unreachable", cause=str(error) or type(error).__name__))

    return send


def through_agent(endpoint: Endpoint, seconds: int, profile: Profile) -> Transport:
    def send(request: dict[str, Any]) -> Response:
        try:
            return profile.relay(endpoint, request, seconds)
        except TimeoutError:
            return Response(TOO_SLOW, say("model.slow", seconds=seconds))
        except Refused as refusal:
            return Response(NOT_REACHED, str(refusal))

    return send
