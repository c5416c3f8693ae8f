"""The two ways to reach a model: straight over HTTP, or through Hermes's own Python."""

import json
import os
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from reflection.hermes import relay
from reflection.hermes.endpoints import Endpoint
from reflection.hermes.profiles import Profile
from reflection.hermes.transcript import parse_json
from reflection.wording import say

NO_ANSWER, TOO_SLOW = 0, 1  # in place of an HTTP status
CONNECT_SECONDS = 20


class Reply(NamedTuple):
    status: int
    body: str
    retry_after: float | None = None


Transport = Callable[[dict[str, Any]], Reply]


def over_http(endpoint: Endpoint, seconds: int) -> Transport:
    url = endpoint.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}

    @cache
    def client() -> httpx.Client:
        return httpx.Client(headers=headers, timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS))

    def send(request: dict[str, Any]) -> Reply:
        try:
            response = client().post(url, json=request)
        except httpx.ReadTimeout:
            return Reply(TOO_SLOW, say("model.slow", seconds=seconds))
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            return Reply(NO_ANSWER, say("model.unreachable", cause=str(error) or type(error).__name__))
        wait = response.headers.get("Retry-After", "")
        return Reply(response.status_code, response.text, float(wait) if wait.isdecimal() else None)

    return send


def through_hermes(python: Path, profile: Profile, provider: str, seconds: int) -> Transport:
    def send(request: dict[str, Any]) -> Reply:
        try:
            done = subprocess.run(
                [
                    python,
                    "-I",
                    relay.__file__,
                    provider,
                ],  # -I: the script's neighbours must not shadow Hermes's imports
                input=json.dumps(request).encode(),
                capture_output=True,
                env=os.environ | {"HERMES_HOME": str(profile.home)},
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return Reply(TOO_SLOW, say("model.slow", seconds=seconds))
        except OSError as error:
            return Reply(NO_ANSWER, say("model.no_relay", cause=error.strerror))
        match parse_json(done.stdout.strip().rpartition(b"\n")[2]):
            case {"status": int(status), "body": str(body)} if status != relay.FAILED:
                return Reply(status, body)
            case {"body": str(cause)}:
                return Reply(NO_ANSWER, say("model.no_relay", cause=cause))
        return Reply(NO_ANSWER, say("model.no_relay", cause=done.stderr.decode(errors="replace")[-200:]))

    return send
