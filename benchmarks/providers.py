"""Whether a borrowed request goes where Hermes's own does, for the ways in which people set up a provider.

In each home the real Hermes holds one chat, and dreambot then borrows the model. Both must reach the same host with
the same key and model name. Nothing leaves the machine: httpx is pointed at a loopback stand-in, and every other
connection is refused. Give it a Python with `hermes-agent[anthropic]`:

    python -m benchmarks.providers ~/.hermes/hermes-agent/venv/bin/python [PART OF A CASE'S NAME]
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from reflection.llm.client import NoAnswer, Prompt
from reflection.records.transcript import Route
from tests.llm.asking import Yes, models_of
from tests.standins.http import Request, Server
from tests.world import World

YES = '{"ok": true}'
# Runs first in this process and in each of Hermes's. A request keeps its Host header, so the stand-in sees its aim.
LOOPBACK_ONLY = """
import sys, httpx
def refuse(event, args):
    host = args[0] if event == "socket.getaddrinfo" else args[1][0] if event == "socket.connect" else "127.0.0.1"
    if host not in ("127.0.0.1", b"127.0.0.1"): raise OSError("offline")
sys.addaudithook(refuse)
def redirect(send):
    def to_stand_in(self, request):
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=PORT)
        return send(self, request)
    return to_stand_in
httpx.HTTPTransport.handle_request = redirect(httpx.HTTPTransport.handle_request)
httpx.AsyncHTTPTransport.handle_async_request = redirect(httpx.AsyncHTTPTransport.handle_async_request)
"""
CHAT = "import sys; sys.argv = ['hermes', '-z', 'first-chat', '-t', 'todo']; from hermes_cli.main import main; main()"
NO_DOWNLOADS = {"security": {"tirith_enabled": False}, "model_catalog": {"enabled": False}, "lsp": {"enabled": False}}
LAB = "https://lab.example/v1"
LOGIN = {"providers": {"openai-codex": {"tokens": {"access_token": "login-token", "refresh_token": "renewal"}}}}


class Case(NamedTuple):
    model: dict[str, str]
    env: str = ""
    config: dict[str, Any] = {}
    is_borrowed: bool = True


def model(provider: str, name: str, **more: str) -> dict[str, str]:
    return {"provider": provider, "default": name, **more}


CASES = {
    "DeepSeek, with a prefix": Case(model("deepseek", "deepseek/deepseek-chat"), "DEEPSEEK_API_KEY=key-1"),
    "DeepSeek, at another address": Case(model("deepseek", "deepseek-chat", base_url=LAB), "DEEPSEEK_API_KEY=key-1"),
    "OpenRouter": Case(model("openrouter", "qwen/qwen3"), "OPENROUTER_API_KEY=key-1"),
    "OpenRouter, through a mirror": Case(
        model("openrouter", "qwen/qwen3"), f"OPENROUTER_API_KEY=key-1\nOPENROUTER_BASE_URL={LAB}"
    ),
    "OpenRouter's address as custom": Case(
        model("custom", "qwen/qwen3", base_url="https://openrouter.ai/api/v1"), "OPENROUTER_API_KEY=key-1"
    ),
    "OpenRouter's address, and no key": Case(
        model("custom", "qwen/qwen3", base_url="https://openrouter.ai/api/v1"), is_borrowed=False
    ),
    "auto": Case(model("auto", "qwen/qwen3"), "OPENROUTER_API_KEY=key-1"),
    "GLM in China, by alias": Case(model("glm", "glm-5"), "GLM_API_KEY=key-of-china"),
    "Kimi, by alias": Case(model("kimi", "kimi-k2.5"), "KIMI_API_KEY=key-1"),
    "Kimi Code": Case(model("kimi-coding", "kimi-for-coding"), "KIMI_API_KEY=sk-kimi-1234"),
    "DashScope, by alias": Case(model("dashscope", "qwen-plus"), "DASHSCOPE_API_KEY=key-1"),
    "Alibaba's Coding Plan": Case(
        model("alibaba-coding-plan", "qwen-plus"), "ALIBABA_CODING_PLAN_API_KEY=key-1", is_borrowed=False
    ),
    "Ollama": Case(model("ollama", "qwen3:8b", base_url="http://localhost:11434/v1")),
    "Ollama as custom": Case(model("custom", "qwen3:8b", base_url="http://localhost:11434/v1")),
    "a named provider": Case(
        model("custom:lab", "m"), "LAB=key-1", {"providers": {"lab": {"base_url": LAB, "key_env": "LAB"}}}
    ),
    "a named provider on Anthropic's wire": Case(
        model("lab", "m"),
        config={
            "providers": {
                "lab": {"base_url": "https://lab.example/a", "api_key": "key-1", "transport": "anthropic_messages"}
            }
        },
    ),
    "custom on Anthropic's wire": Case(model("custom", "m", base_url="https://lab.example/anthropic", api_key="key-1")),
    "Anthropic": Case(model("anthropic", "claude-sonnet-4.6"), "ANTHROPIC_API_KEY=sk-ant-api-1234"),
    "MiniMax in China": Case(model("minimax-cn", "MiniMax-M2.7"), "MINIMAX_CN_API_KEY=key-1"),
    "Gemini": Case(model("gemini", "gemini-2.5-flash"), "GEMINI_API_KEY=key-1"),
    "a Codex login": Case(model("openai-codex", "gpt-5.4")),
    "OpenAI": Case(model("custom", "gpt-5.4", base_url="https://api.openai.com/v1"), "OPENAI_API_KEY=key-1"),
}


class Providers(Server):
    """Answers YES in each protocol that Hermes speaks."""

    def respond(self, request: Request) -> tuple[Any, ...]:
        body = request.json if request.raw else {}
        if "key-of-china" in str(request.headers) and request.headers["Host"] != "open.bigmodel.cn":
            return 401, {}
        if request.path.endswith("/chat/completions"):
            choice = {"index": 0, "finish_reason": "stop", "delta" if body.get("stream") else "message": _said()}
            reply = {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 9, "total_tokens": 18}}
            return _events(reply) if body.get("stream") else (200, reply)
        if request.path.endswith("/v1/messages") and "/v1/v1/" not in request.path:
            return _anthropic(body)
        if request.path.endswith("/responses"):
            return _codex()
        if "enerateContent" in request.path:
            reply = {"candidates": [{"content": {"parts": [{"text": YES}]}, "finishReason": "STOP"}]}
            reply["usageMetadata"] = {"promptTokenCount": 9, "candidatesTokenCount": 9, "totalTokenCount": 18}
            return _events(reply) if "stream" in request.path else (200, reply)
        return 404, {}

    def that_heard(self, word: str) -> set[tuple[str, str, str]]:
        """The address, key and model of each request to a model that held the word."""
        return {
            (
                each.headers["Host"] + each.path.partition(":")[0],
                each.headers["x-api-key"] or each.headers["x-goog-api-key"] or each.headers["Authorization"],
                each.json.get("model", ""),
            )
            for each in self.requests
            if word.encode() in each.raw
        }


def _said() -> dict[str, str]:
    return {"role": "assistant", "content": YES}


def _events(*events: dict[str, Any]) -> tuple[Any, ...]:
    text = "".join(f"event: {each.get('type', 'message')}\ndata: {json.dumps(each)}\n\n" for each in events)
    return 200, text.encode(), {"Content-Type": "text/event-stream"}


def _anthropic(body: dict[str, Any]) -> tuple[Any, ...]:
    if "enable_thinking" in body:
        return 400, {"type": "error", "error": {"message": "enable_thinking: Extra inputs are not permitted"}}
    usage, block = {"input_tokens": 9, "output_tokens": 9}, {"type": "text", "text": YES}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    if not body.get("stream"):
        return 200, message | {"content": [block], "stop_reason": "end_turn"}, {"Content-Type": "application/json"}
    return _events(
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    )


def _codex() -> tuple[Any, ...]:
    item = {"id": "m", "type": "message", "role": "assistant", "content": [{"type": "output_text", "text": YES}]}
    usage = {"input_tokens": 9, "output_tokens": 9, "total_tokens": 18}
    return _events(
        {"type": "response.created", "response": {"id": "r", "output": []}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {
            "type": "response.completed",
            "response": {"id": "r", "status": "completed", "output": [item], "usage": usage},
        },
    )


def prepare(world: World, case: Case) -> None:
    home = world.home.path
    (home / "state.db").unlink(missing_ok=True)
    config = {"model": case.model | {"context_length": 128_000}} | NO_DOWNLOADS | case.config
    (home / "config.yaml").write_text(json.dumps(config))
    bystander = "" if case.model["provider"] == "auto" else "XIAOMI_API_KEY=key-of-a-bystander\n"
    (home / ".env").write_text(bystander + case.env + "\n")
    (home / "models_dev_cache.json").write_text('{"none": {"models": {}}}')
    if case.model["provider"] == "openai-codex":
        (home / "auth.json").write_text(json.dumps(LOGIN))


def logged_routes(home: Path) -> list[Route]:
    with closing(sqlite3.connect(home / "state.db")) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'sessions'").fetchone():
            return []
        rows = db.execute("SELECT billing_provider, billing_base_url, model FROM sessions")
        return [Route(*(each or "" for each in row)) for row in rows]


def check(case: Case, python: Path, server: Providers, folder: Path) -> tuple[bool | None, str]:
    """Whether dreambot did right, and what it did. None if this Hermes cannot itself chat in that home."""
    world = World(folder)
    prepare(world, case)
    os.environ.update(HOME=str(folder), HERMES_HOME=str(world.home.path))
    server.requests.clear()
    subprocess.run([python, "-c", CHAT], cwd=folder, capture_output=True, timeout=300, check=False)
    own = server.that_heard("first-chat")
    if case.is_borrowed and not own:
        return None, "Hermes itself reached no model"

    world.configure(model=None, hermes={"home": str(world.home.path), "python": str(python)})
    models = models_of(world)
    reader = models.reader_of("default", models.endpoint_that_saw("default", logged_routes(world.home.path)))
    if not reader:
        return not case.is_borrowed, f"not borrowed; Hermes used {own or 'nothing'}. {' '.join(models.warnings)[:150]}"
    try:
        reader.ask(Prompt("Reply in JSON.", "borrowed-question"), Yes)
    except NoAnswer as problem:
        return False, str(problem)
    ours = server.that_heard("borrowed-question")
    way = "relayed" if reader.endpoint.needs_relay else "direct"
    agrees = len(ours) == 1 and ours <= own
    return case.is_borrowed and agrees, f"{way} to {ours}" + ("" if agrees else f"; Hermes used {own or 'nothing'}")


def main(hermes_python: str, only: str = "") -> int:
    os.environ.clear()
    os.environ.update(PATH="/usr/bin:/bin", HERMES_DISABLE_LAZY_INSTALLS="1")
    results = []
    with Providers() as server, tempfile.TemporaryDirectory() as scratch:
        hook = LOOPBACK_ONLY.replace("PORT", server.url.rpartition(":")[2])
        exec(hook, {})
        python = Path(scratch, "python")
        run = f"os.execv({hermes_python!r}, [{hermes_python!r}, *sys.argv[1:-1], {hook!r} + sys.argv[-1]])"
        python.write_text(f"#!{sys.executable}\nimport os, sys\n{run}\n")
        python.chmod(0o755)
        for name, case in CASES.items():
            if only in name:
                is_right, words = check(case, python, server, Path(tempfile.mkdtemp(dir=scratch)))
                results.append(is_right)
                print({True: "ok  ", False: "FAIL", None: "skip"}[is_right], f"{name}: {words}", flush=True)
    print(f"{results.count(True)} right, {results.count(False)} wrong, {results.count(None)} skipped")
    return int(False in results or results.count(None) >= results.count(True))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
