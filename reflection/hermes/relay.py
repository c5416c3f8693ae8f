"""Runs inside Hermes's own Python: one chat request on standard input, one reply on standard output.

No agent runs, no tool is offered and no session is written. It imports nothing of dreambot's.
"""

import contextlib
import json
import sys
from typing import Any

FAILED = 424  # the status given when Hermes itself, and not the provider, is what failed


def relay(provider: str, request: dict[str, Any]) -> dict[str, Any]:
    from hermes_cli.env_loader import load_hermes_dotenv

    load_hermes_dotenv()
    from agent.auxiliary_client import resolve_provider_client

    client, model = resolve_provider_client(provider, model=request["model"] or None)
    if client is None:
        return {"status": 401, "body": f"Hermes has no credentials for {provider}"}
    reply = client.chat.completions.create(**request | {"model": model})
    choice = reply.choices[0]
    choices = [{"message": {"content": choice.message.content}, "finish_reason": choice.finish_reason}]
    usage = {"total_tokens": getattr(reply.usage, "total_tokens", None)}
    return {"status": 200, "body": json.dumps({"choices": choices, "usage": usage})}


if __name__ == "__main__":
    try:
        with contextlib.redirect_stdout(sys.stderr):
            answer = relay(sys.argv[1], json.load(sys.stdin))
    except Exception as error:  # every provider's library raises its own kinds
        answer = {"status": getattr(error, "status_code", FAILED), "body": f"{type(error).__name__}: {error}"}
    print(json.dumps(answer))
