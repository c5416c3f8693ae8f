"""Loads an installed plugin and calls its hooks the way Hermes does."""

import importlib.util
import json
import sys
import uuid


class PluginHost:
    def __init__(self, home, keeps_context=True):
        """Hermes 0.19 keeps what a hook added to a turn; 0.13 does not."""
        self.hooks, self.histories, self.keeps_context = {}, {}, keeps_context
        name = f"hosted_{uuid.uuid4().hex}"
        spec = importlib.util.spec_from_file_location(name, home / "plugins/dreambot/__init__.py")
        self.module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.module.register(self)

    def register_hook(self, event, function):
        self.hooks[event] = function

    def turn(self, session="chat", content="Hello.", platform="telegram", sender=""):
        """What the plugin added to the user's message."""
        history = self.histories.setdefault(session, [])
        history.append({"role": "user", "content": content})
        added = self.hooks["pre_llm_call"](
            session_id=session,
            user_message=content,
            conversation_history=list(history),
            model="any",
            platform=platform,
            sender_id=sender,
        )
        if added and self.keeps_context:
            history[-1]["api_content"] = f"{content}\n\n{added['context']}"
        return added["context"] if added else ""

    def delegate(self, parent, child, goal="Look it up."):
        """What the plugin added to a subagent's task."""
        self.hooks["subagent_start"](parent_session_id=parent, child_session_id=child, child_goal=goal)
        return self.turn(child, goal, platform="subagent")

    def attempt(self, tool, args, session="chat", batch=""):
        """Why the call was stopped. Empty if it runs."""
        answer = self.hooks["pre_tool_call"](tool_name=tool, args=args, session_id=session, api_request_id=batch)
        if answer:
            assert answer["action"] == "block"
        return answer["message"] if answer else ""

    def call(self, tool, args, result, session="chat"):
        """The result as the model gets it."""
        result = (
            self.hooks["transform_tool_result"](tool_name=tool, args=args, result=result, session_id=session) or result
        )
        self.histories.setdefault(session, []).append({"role": "tool", "content": result})
        return result


def terminal_result(output, exit_code=1, **more):
    return json.dumps({"output": output, "exit_code": exit_code, "error": None, **more}, ensure_ascii=False)
