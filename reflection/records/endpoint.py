"""Where a model is, and what it sends back."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from reflection.records.transcript import Route


@dataclass(frozen=True)
class Endpoint:
    """A model. Two are equal if their address, name and key are, and the same headers and fields go with them."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # added to each request
    provider: str = field(default="", compare=False)
    model_as_written: str = field(default="", compare=False)  # before the agent put it in the provider's form
    needs_relay: bool = False  # a login, or another protocol than OpenAI's: only the agent can call it

    @property
    def address(self) -> str:
        return address_in(self.base_url)

    @property
    def label(self) -> str:
        """Stored beside the text that it has seen. It leaves out the key, which may be renewed."""
        return hashlib.sha256(f"{self.address} {self.model}".encode(errors="replace")).hexdigest()[:16]

    @property
    def forbids_unattended_use(self) -> bool:
        """True for Alibaba's Coding Plan, whose terms let it revoke a key that a script uses."""
        return self.api_key.startswith("sk-sp-") or bool(re.match(r"coding[\w-]*\.dashscope\.", self.address))

    def has_seen(self, routes: list[Route]) -> bool:
        """True if the conversation was last held with this model, which was then sent its earlier turns too."""
        latest = max((route.last_used for route in routes), default=0)
        return all(self._is(route) for route in routes if route.last_used == latest)

    def _is(self, route: Route) -> bool:
        is_here = (
            address_in(route.base_url) == self.address if route.base_url else route.provider in ("", self.provider)
        )
        return is_here and route.model in ("", self.model, self.model_as_written)


class Response(NamedTuple):
    status: int
    body: str
    retry_after: float | None = None


def address_in(url: str) -> str:
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return "invalid"
    return parts.netloc.rpartition("@")[2] + parts.path.rstrip("/").removesuffix("/v1")
