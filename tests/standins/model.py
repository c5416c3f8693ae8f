import json
import re

from tests.standins.http import Server

# A prompt is known by the reply that it asks for, so that its wording can change.
KINDS = {"notes": "read", "groups": "join", "action": "draft", "verdict": "check", "veto": "look"}


class ScriptedModel(Server):
    """Speaks chat completions. For each kind of prompt, `script` holds a reply, or a function of the prompt."""

    def __init__(self):
        super().__init__()
        self.script = {
            "read": {"notes": []},
            "join": {"groups": []},
            "draft": {"action": "none", "reason": "Nothing to teach."},
            "check": {"verdict": "holds", "why": "The examples bear it out.", "cure_was_seen": True},
            "look": {"veto": "none"},
            "other": {"ok": True},
        }
        self.intercept = lambda body: None  # may return a whole response, to play a provider's quirk

    @property
    def settings(self):
        return {"base_url": f"{self.url}/v1", "api_key": "model-key-for-tests", "name": "scripted"}

    def prompts(self, kind=None):
        """One for each case, where a request held several."""
        every = [prompt for request in self.requests for prompt in _cases_in(_prompt_in(request.json))]
        return [prompt for prompt in every if kind in (None, _kind_of(prompt))]

    def respond(self, request):
        if response := self.intercept(request.json):
            return response
        prompt = _prompt_in(request.json)
        script = self.script[_kind_of(prompt)]
        replies = [script(each) if callable(script) else script for each in _cases_in(prompt)]
        reply = replies[0] if len(replies) == 1 else {"cases": dict(enumerate(replies, 1))}
        return completion(reply if isinstance(reply, str) else json.dumps(reply), tokens=len(prompt) // 4 + 50)


def completion(content, finish_reason="stop", tokens=100, **usage):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"total_tokens": tokens, **usage}}


def refusal(message, status=400, **more):
    return status, {"error": {"message": message, **more}}


def _prompt_in(body):
    """The instructions and the material as one text."""
    return "\n\n".join(message["content"] for message in body["messages"])


def _cases_in(prompt):
    shared, *cases = re.split(r"(?m)^# Case \d+$", prompt)
    return [shared + case for case in cases] or [prompt]


def _kind_of(prompt):
    asked_for = re.search(rf'\{{"({"|".join(KINDS)})":', prompt)
    return KINDS[asked_for[1]] if asked_for else "other"
