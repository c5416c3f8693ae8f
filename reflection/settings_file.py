"""Reads a settings file as people really write one, and names what is wrong with it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import yaml
from dotenv import dotenv_values
from pydantic import ValidationError

from reflection.agents.base import Agent
from reflection.errors import BadSettings
from reflection.settings import Settings
from reflection.wording import can_say, say, speak

MAX_BYTES = 100_000
MAX_DEPTH = 6
UNION_BRANCH = re.compile(r"\[|^[A-Z]\w*Settings$")  # pydantic puts it among the keys

S = TypeVar("S", bound=Settings)


def read_settings(kind: type[S], path: Path | None) -> S:
    """The settings in `path`, or with None the defaults. From here on the process speaks their language."""
    given = _read_yaml(path) if path else {}
    if isinstance(given, dict) and given.get("language") in ("en", "zh"):
        speak(given["language"])
    if path:
        given = _expand(given, read_variables(path.with_name(".env")) | _with_values(os.environ))
    try:
        settings = kind.model_validate(given, context=path.parent if path else None)
    except ValidationError as error:
        raise BadSettings(f"{path}: {describe(error)}" if path else describe(error)) from None
    speak(settings.language)
    _check_folder("state_dir", settings.state_dir, settings.agents)
    if settings.reports_dir:
        _check_folder("reports_dir", settings.reports_dir, settings.agents)
    return settings


def read_variables(env_file: Path) -> dict[str, str]:
    try:
        return _with_values(dotenv_values(env_file, encoding="utf-8-sig", interpolate=False))
    except UnicodeError:
        raise BadSettings(say("input.not_utf8", path=env_file)) from None
    except OSError as error:
        raise BadSettings(say("input.unreadable", path=env_file, cause=error.strerror)) from None


def describe(error: ValidationError) -> str:
    """Names each wrong field, without its value."""
    problems = []
    for problem in error.errors():
        place = [str(part) for part in problem["loc"]]
        if any(part.startswith("literal[") for part in place):
            continue  # a section was given, so the word that could stand in its place is beside the point
        key = ".".join(_key_alone(part) for part in place if not UNION_BRANCH.search(part))
        wording = f"invalid.{problem['type']}"
        if problem["type"] == "literal_error":  # pydantic joins the choices with an English word
            problem["ctx"]["expected"] = re.split(", | or ", problem["ctx"]["expected"])
        cause = say(wording, **problem.get("ctx", {})) if can_say(wording) else problem["msg"]
        problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)


class _TextLoader(yaml.SafeLoader):
    """Leaves every scalar but null as text for pydantic, so `23:00` is not 1380 and `007` is not 7."""

    yaml_implicit_resolvers = {
        first: [(tag, form) for tag, form in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = {
        tag: construct
        for tag, construct in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":null", ":str", ":seq", ":map"))  # None refuses every other tag
    }


def _read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise BadSettings(say("input.too_large", path=path, limit=MAX_BYTES))
        if document := yaml.compose(raw, _TextLoader):
            _check_shape(document, path)
        return yaml.load(raw, _TextLoader) or {}
    except OSError as error:
        raise BadSettings(say("input.unreadable", path=path, cause=error.strerror)) from None
    except yaml.MarkedYAMLError as error:  # its own text would quote the line, which may hold a secret
        mark = error.problem_mark or error.context_mark
        raise BadSettings(say("settings.not_yaml", path=path, line=mark.line + 1 if mark else 1)) from None
    except yaml.YAMLError:
        raise BadSettings(say("input.not_utf8", path=path)) from None
    except RecursionError:
        raise BadSettings(say("input.too_deep", path=path)) from None


def _check_shape(document: yaml.Node, path: Path) -> None:
    """An alias counts as all that it stands for, so that a small file cannot grow into a huge one."""
    size = 0
    for node in _nodes_in(document):
        size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if size > MAX_BYTES:
            raise BadSettings(say("input.too_large", path=path, limit=MAX_BYTES))
        if isinstance(node, yaml.MappingNode) and (key := _repeated_key(node)):
            problem = say("settings.twice", key=_key_alone(key.value))
            raise BadSettings(say("settings.at_line", path=path, line=key.start_mark.line + 1, problem=problem))


def _nodes_in(node: yaml.Node, depth: int = 0) -> Iterator[yaml.Node]:
    if depth > MAX_DEPTH:
        raise RecursionError
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            for child in item if isinstance(node, yaml.MappingNode) else [item]:
                yield from _nodes_in(child, depth + 1)


def _repeated_key(mapping: yaml.MappingNode) -> yaml.ScalarNode | None:
    """YAML would silently keep the later one."""
    seen = set()
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                return key
            seen.add(key.value)
    return None


def _key_alone(key: str) -> str:
    """With no space after the colon, YAML takes `secret:value` for a key."""
    return re.sub(r"(?s)([:：=]).+", r"\1…", key)


def _with_values(variables: Mapping[str, str | None]) -> dict[str, str]:
    """An empty variable counts as unset: as a token, it would switch its channel off without a word."""
    return {name: value for name, value in variables.items() if value}


def _expand(value: Any, variables: Mapping[str, str]) -> Any:
    def look_up(match: re.Match[str]) -> str:
        if match[1] not in variables:
            raise BadSettings(say("settings.unset", name=match[1]))
        return variables[match[1]]

    if isinstance(value, dict):
        return {key: _expand(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, variables) for item in value]
    return re.sub(r"\$\{(\w+)\}", look_up, value) if isinstance(value, str) else value


def _check_folder(key: str, folder: Path, agents: list[Agent]) -> None:
    """An agent would load a backup under a skills folder as a second skill of the same name."""
    for path in (folder, *folder.parents):
        if path.is_file():
            raise BadSettings(say("settings.not_a_folder", key=key, path=path))
    real = Path(os.path.realpath(folder))
    for root in _skill_roots(agents):
        if real.is_relative_to(os.path.realpath(root)) or Path(os.path.normpath(folder)).is_relative_to(root):
            raise BadSettings(say("settings.among_skills", key=key, path=folder, root=root))


def _skill_roots(agents: list[Agent]) -> list[Path]:
    roots = []
    for agent in agents:
        with suppress(BadSettings):  # a missing home is named by what needs it
            roots += [root for profile in agent.all_profiles() for root in profile.skills.roots]
    return roots
