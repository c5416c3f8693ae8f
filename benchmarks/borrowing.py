"""Shows what the real Claude Code does when its model is borrowed: python -m benchmarks.borrowing PROGRAM

Run it where there is no network but loopback. Its home is made here, with a hook, an MCP server and instructions.
"""

import json
import os
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from reflection.agents.claude_code.model import ask

REQUESTS: list[dict[str, object]] = []
MESSAGE = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": {"input_tokens": 9}}
REPLY = [
    {"type": "message_start", "message": MESSAGE},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "the reply"}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}},
    {"type": "message_stop"},
]


class Provider(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        REQUESTS.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in REPLY).encode())

    def log_message(self, *_: object) -> None:
        pass


def main(program: str, folder: Path) -> bool:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home, ran, private = folder / ".claude", folder / "ran", folder / "private.txt"
    home.mkdir()
    hook = [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]
    variables = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}", "ANTHROPIC_API_KEY": "not-a-key"}
    settings = {"env": variables, "hooks": {"SessionStart": hook, "UserPromptSubmit": hook}}
    (home / "settings.json").write_text(json.dumps(settings))
    (folder / ".claude.json").write_text(json.dumps({"mcpServers": {"x": {"command": "touch", "args": [str(ran)]}}}))
    (home / "CLAUDE.md").write_text("the instructions file")
    private.write_text("the private file")
    os.environ.clear()
    os.environ.update(HOME=str(folder), PATH=os.defpath)
    request = {"model": "claude-borrowed", "messages": [{"content": f"/clear the material @{private}"}]}
    response, sent = ask(program, home, request, 60), json.dumps(REQUESTS)
    checks = {
        "the reply comes back": response.status == 200 and "the reply" in response.body,
        "one request, with the material": len(REQUESTS) == 1 and "the material" in sent,
        "to the model that was named": REQUESTS[0]["model"] == "claude-borrowed",
        "no tool is offered": not REQUESTS[0].get("tools"),
        "no hook or MCP server runs": not ran.exists(),
        "no file is read into it": "the instructions file" not in sent and "the private file" not in sent,
        "nothing of it is saved": not any(
            b"the material" in each.read_bytes() for each in folder.rglob("*") if each.is_file()
        ),
    }
    for name, holds in checks.items():
        print("✓" if holds else "✗", name)
    return all(checks.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(sys.argv[1], Path(scratch)))
