import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)


class Server:
    """Keeps every request, and answers it with what `respond` returns: a status, a JSON value and maybe headers."""

    def __init__(self):
        self.requests = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def respond(self, request):
        return 200, {}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(address.path, dict(parse_qsl(address.query)), self.headers, raw)
        self.server.owner.requests.append(request)
        status, value, *extra = self.server.owner.respond(request)
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        with suppress(ConnectionError):  # the client may have been killed on purpose
            self.send_response(status)
            for name, content in {"Content-Length": len(body), **dict(*extra)}.items():
                self.send_header(name, str(content))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
