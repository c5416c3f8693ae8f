"""Reads a settings file as people really write one, and names what is wrong with it."""

import os
import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from dotenv import dotenv_values
from pydantic import ValidationError

from reflection.errors import BadSettings
from reflection.settings import Settings
from reflection.wording import can_say, say, speak

MAX_BYTES = 100_000
MAX_DEPTH = 6

S = TypeVar("S", bound=Settings)


def read_settings(kind: type[S], path: Path) -> S:
    """The settings in `path`; from here on the process speaks their language."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadSettings(say("input.too_large", path=path, limit=MAX_BYTES))
        given = yaml.load(path.read_bytes(), _TextLoader) or {}
        if isinstance(given, dict) and given.get("language") in ("en", "zh"):
            speak(given["language"])
        settings = kind.model_validate(_expand(given, _variables(path.with_name(".env"))), context=path.parent)
    except OSError as error:
        raise BadSettings(say("input.unreadable", path=error.filename, cause=error.strerror)) from None
    except yaml.MarkedYAMLError as error:  # its own text would quote the line, which may hold a secret
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadSettings(say("settings.not_yaml", path=path, line=line, cause=error.problem)) from None
    except yaml.YAMLError:
        raise BadSettings(say("input.not_utf8", path=path)) from None
    except RecursionError:
        raise BadSettings(say("input.too_deep", path=path)) from None
    except ValidationError as error:
        raise BadSettings(f"{path}: {describe(error)}") from None
    speak(settings.language)
    return settings


def describe(error: ValidationError) -> str:
    """Names each wrong field, without its value."""
    problems = []
    for problem in error.errors():
        key = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))  # "[" marks a union's branch
        wording = f"invalid.{problem['type']}"
        cause = say(wording, **problem.get("ctx", {})) if can_say(wording) else problem["msg"]
        is_other_branch = any(str(part).startswith("literal[") for part in problem["loc"])
        if not (is_other_branch and isinstance(problem["input"], dict)):
            problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)


class _TextLoader(yaml.SafeLoader):
    """Leaves every scalar but null as text for pydantic, so `23:00` is not 1380 and `007` is not 7."""

    yaml_implicit_resolvers = {
        first: [(tag, form) for tag, form in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=say("settings.twice", key=key.value), problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _variables(env_file: Path) -> Mapping[str, str | None]:
    try:
        return {**dotenv_values(env_file, encoding="utf-8-sig", interpolate=False), **os.environ}
    except UnicodeError:
        raise BadSettings(say("input.not_utf8", path=env_file)) from None


def _expand(value: Any, variables: Mapping[str, str | None], depth: int = 0) -> Any:
    def look_up(match: re.Match[str]) -> str:
        if (found := variables.get(match[1])) is None:
            raise BadSettings(say("settings.unset", name=match[1]))
        return found

    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _expand(item, variables, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, variables, depth + 1) for item in value]
    return re.sub(r"\$\{(\w+)\}", look_up, value) if isinstance(value, str) else value
