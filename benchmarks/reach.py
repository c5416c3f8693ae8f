"""Checks what the real Hermes sends its model once the plugin is in: HERMES_PYTHON -m benchmarks.reach

Hermes runs its own agent loop, tools, cron and compression in this process, in a temporary home, against a scripted
model on loopback. Every other connection is refused.
"""

import contextlib
import io
import json
import os
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path
from typing import Any

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect, disconnect
from reflection.agents.hermes.reach.plugin_files import files_of, folder_of, publish, state_of
from reflection.records.lesson import LessonCopy, RuleBook, Trigger

WISH, CURE = "- 回答里不要用表格。", "- This system calls it `fdfind`."
NOT_FOUND = Trigger("terminal", "fd9", ["bash: fd9: command not found"])
Reply = str | dict[str, str]


class Model(BaseHTTPRequestHandler):
    replies: list[Reply] = []
    read: list[str] = []

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply: Reply = "They chatted about tea."  # to a request without tools, which asks for a summary
        if request.get("tools"):
            self.read.append("\n".join(str(message.get("content")) for message in request["messages"]))
            reply = self.replies.pop(0) if self.replies else "Done."
        call = {"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": reply}
        message = {"role": "assistant"} | ({"content": reply} if isinstance(reply, str) else {"tool_calls": [call]})
        choice = {"index": 0, "message": message, "delta": message, "finish_reason": "stop"}
        body = json.dumps({"id": "1", "model": "scripted", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if request.get("stream") else body).encode())

    def log_message(self, *_: Any) -> None:
        pass


class Chat:
    """As in the gateway, each turn starts from the history that Hermes has stored."""

    def __init__(self, url: str) -> None:
        from hermes_state import SessionDB
        from run_agent import AIAgent

        self.log = SessionDB()
        route = {"provider": "custom", "base_url": url, "api_key": "none", "model": "scripted"}
        tools = ["terminal", "delegation"]
        self.agent = AIAgent(**route, enabled_toolsets=tools, session_db=self.log, quiet_mode=True, tool_delay=0)

    def history(self) -> list[dict[str, Any]]:
        return self.log.get_messages_as_conversation(self.agent.session_id)

    def turn(self, *replies: Reply, words: str = "Which tea is best?") -> list[str]:
        """What the model read before each of its replies."""
        Model.replies, Model.read = list(replies), []
        self.agent.run_conversation(words, conversation_history=self.history())
        return Model.read

    def compress(self) -> None:
        kept, _ = self.agent._compress_context(history := self.history(), "", approx_tokens=100_000)
        assert len(kept) < len(history)
        Model.replies, Model.read = [], []
        self.agent.run_conversation("And now?", conversation_history=kept)


def call(tool: str, **arguments: str) -> Reply:
    return {"name": tool, "arguments": json.dumps(arguments)}


def checks(profile: HermesHome, url: str) -> Iterator[tuple[str, bool]]:
    skill = profile.path / "skills/habits/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(text := f"---\nname: habits\ndescription: Habits.\n---\n{WISH}\n{CURE}\n", "utf-8")
    lessons = [LessonCopy("wish", skill, [WISH], 1), LessonCopy("cure", skill, [CURE], 2, NOT_FOUND)]
    connect(profile)
    was = state_of(profile).status

    from cron.scheduler import run_job
    from gateway import session_context
    from hermes_cli.plugins import discover_plugins

    getattr(session_context, "declare_stateless_channel", list)()  # so that a subagent runs inside its parent's turn
    discover_plugins()
    yield "Live once Hermes has started", (was, state_of(profile).status) == ("needs_restart", "live")
    old = Chat(url)
    before = [old.turn(words="Tell me about tea. " * 400)[0] for _ in range(6)][-1]
    publish(profile, RuleBook(lessons, None, [], 0))
    yield "Reaches an open chat", WISH not in before and WISH in old.turn()[0]
    yield "Reaches a new chat", WISH in Chat(url).turn()[0]
    later = [old.turn(words="Tell me more. " * 3000)[0] for _ in range(6)]
    yield "Stands once in each later request", all(each.count(WISH) == 1 for each in later)
    old.compress()
    yield "Said again after compression", Model.read[0].rfind(WISH) > Model.read[0].rfind("And now?")
    yield "Stands once after compression", old.turn()[0].count(WISH) == 1
    long = Chat(url)
    sizes = [len(long.turn()[0])]
    while sizes == sorted(sizes) and len(sizes) < 40:
        sizes.append(len(long.turn(words="Tell me more. " * 3000)[0]))
    yield "Said in the very turn that Hermes compresses", sizes != sorted(sizes) and WISH in Model.read[0]
    child = Chat(url).turn(call("delegate_task", goal="Price a kettle."), "It costs 80.")[1]
    yield "Reaches a subagent", "Which tea" not in child and WISH in child
    Model.replies, Model.read = [], []
    succeeded = run_job({"id": "job1", "name": "tea", "prompt": "List teas.", "schedule_display": "daily"})[0]
    yield "Reaches a cron job", succeeded and WISH in Model.read[0]
    worker = Chat(url)
    read = worker.turn(call("terminal", command="ls missing"), call("terminal", command="fd9 report"))
    yield "A cure comes with its failure alone", [CURE in each for each in read] == [False, False, True]
    recorded = {(each.patch, each.session) for each in files_of(profile).arrivals(0)}
    yield "Deliveries are recorded", {("cure", worker.agent.session_id), ("wish", old.agent.session_id)} <= recorded
    yield "Not stored as the person's words", all(WISH not in m["content"] for m in old.history() if m["content"])

    def is_withdrawn_in(chat: Chat) -> bool:
        read = chat.turn()[0]
        return read.rfind("Withdrawn") >= read.rfind(WISH) and WISH not in Chat(url).turn()[0]

    publish(profile, RuleBook(lessons[1:], None, [], 0))
    yield "Withdrawn after undo", is_withdrawn_in(old)
    publish(profile, RuleBook(lessons, None, [], 0))
    is_back = WISH in old.turn()[0].rpartition("Which tea")[2]
    skill.write_text(text.replace(WISH, ""), "utf-8")
    yield "Withdrawn after a hand edit", is_back and is_withdrawn_in(old)

    yield from scope_checks(profile, url)

    def works() -> bool:
        return "forty-two" in Chat(url).turn(call("terminal", command="echo forty-$(echo two)"))[1]

    (folder_of(profile) / "lessons.json").write_bytes(b"\xff{")
    yield "Damaged lessons: Hermes works, the state shows it", works() and state_of(profile).status == "failing"
    publish(profile, RuleBook(lessons, None, [], 0))
    (folder_of(profile) / "portable/matching.py").write_text("def (")
    for name in [name for name in sys.modules if name.startswith("hermes_plugins.dreambot")]:
        del sys.modules[name]
    discover_plugins(force=True)
    yield "Damaged code: Hermes works, the state shows it", works() and state_of(profile).status == "failing"
    disconnect(profile)
    yield "Removed: Hermes works", works() and not folder_of(profile).exists()


def scope_checks(profile: HermesHome, url: str) -> Iterator[tuple[str, bool]]:
    from gateway import session_context

    private, of_the_shop = "Book nothing on Tuesdays.", "Prices are in pence."
    shop = profile.path / "shop"
    shop.mkdir()
    (profile.path / "personal-lessons").mkdir()
    (profile.path / "personal-lessons/owner.md").write_text(f"- {private}\n- {of_the_shop} <!-- project: {shop} -->\n")
    publish(profile, RuleBook([], None, ["telegram:1001"], 0))

    def read_by(person: str, key: str, *replies: Reply) -> list[str]:
        chat = Chat(url)
        chat.agent.platform, chat.agent._user_id = "telegram", person
        session_context._SESSION_KEY.set(f"agent:main:telegram:{key}")
        return chat.turn(*replies)

    heard = [private in read_by(*who)[0] for who in (("1001", "dm:1001"), ("2002", "dm:2002"), ("1001", "group:7:8"))]
    yield "A personal lesson reaches its person, and no guest or thread", heard == [True, False, False]
    task = call("delegate_task", goal="Price a kettle.")
    heard = [private in read_by(person, f"dm:{person}", task, "It costs 80.")[1] for person in ("1001", "2002")]
    yield "It reaches only that person's subagent", heard == [True, False]
    read = read_by("1001", "dm:1001", call("terminal", command=f"ls {shop}"))
    yield "A project's lesson comes with a call there", [of_the_shop in each for each in read] == [False, True]
    session_context._SESSION_KEY.set("")


def loopback_only(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        raise OSError(f"refused {host}")


def main(home: Path) -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    model = {"provider": "custom", "default": "scripted", "base_url": url, "api_key": "none", "context_length": 256_000}
    config = {
        "model": model,
        "auxiliary": {"compression": {"context_length": 256_000}},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        "model_catalog": {"enabled": False},
        "memory": {"nudge_interval": 0},
        "skills": {"creation_nudge_interval": 0},
    }
    (home / "config.yaml").write_text(json.dumps(config))
    os.environ.clear()
    os.environ.update(PATH="/usr/bin:/bin", HOME=str(home), HERMES_HOME=str(home), AWS_EC2_METADATA_DISABLED="true")
    os.environ.update(HERMES_DISABLE_LAZY_INSTALLS="1")
    os.chdir(home)
    sys.addaudithook(loopback_only)
    out, failures = sys.stdout, 0
    print("Hermes", version("hermes-agent"))
    with contextlib.redirect_stdout(io.StringIO()):
        for name, passed in checks(HermesHome("default", home), url):
            print("ok    " if passed else "FAILED", name, file=out, flush=True)
            failures += not passed
    return min(failures, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sys.exit(main(Path(scratch)))
