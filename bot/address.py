"""A HOST:PORT to listen on, for the MCP server and WeCom's callbacks."""

import socket
from typing import NamedTuple

from reflection.wording import say


class Address(NamedTuple):
    host: str
    port: int

    def bind(self) -> socket.socket:
        """Returns a listening socket, or raises OSError. Left to bind for itself, uvicorn would exit the process."""
        return socket.create_server(self, family=socket.AF_INET6 if ":" in self.host else socket.AF_INET)


def parse_address(given: object) -> Address:
    host, _, port = str(given).strip().rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(say("settings.address"))
    return Address(host.strip("[]"), int(port))
