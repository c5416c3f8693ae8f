"""Edits YAML text in place: comments, order, quotes and line ends all stay.

Each result is parsed again, and refused unless it holds exactly the expected data. That also refuses an edit which
would reach other keys through an anchor. Messages never quote the text, which may hold keys.
"""

import json
import re
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from reflection.errors import Refused
from reflection.wording import say

Scalar = str | int | float | bool | None
LINE_END = re.compile(r"\r?\n|\Z")
COMMA = re.compile(r"(?:\s|#.*+)*+(, *)")


def set_scalar(text: str, dotted: str, value: Scalar) -> str:
    old = value_at(text, dotted)
    if isinstance(old, dict | list):
        raise Refused(say("yaml.not_scalar", key=dotted))
    if value is not None and (type(old), old) == (type(value), value):
        return text
    return _verified(text, _put(text, dotted.split("."), value), dotted, value)


def add_item(text: str, dotted: str, item: Scalar) -> str:
    """Appends the item, unless the list has it. A missing list is created."""
    items = value_at(text, dotted)
    if not isinstance(items, list | None):
        raise Refused(say("yaml.not_list", key=dotted))
    if items and item in items:
        return text
    return _verified(text, _put(text, dotted.split("."), [item]), dotted, [*(items or []), item])


def remove_item(text: str, dotted: str, item: Scalar) -> str:
    """Takes out every occurrence of the item, if there is a list that has it."""
    while isinstance(items := value_at(text, dotted), list) and item in items:
        index = items.index(item)
        key, node, rest = _find(text, dotted.split("."))
        edited = _without(text, key, node, index) if key and isinstance(node, SequenceNode) and not rest else text
        text = _verified(text, edited, dotted, items[:index] + items[index + 1 :])
    return text


class _PositionLoader(yaml.SafeLoader):
    """Gives an alias its own position, where PyYAML gives that of the anchor."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode("alias", "*", alias.start_mark, alias.end_mark)


def _load(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Refused(say("yaml.broken_at", line=mark.line + 1) if mark else say("yaml.broken")) from None


def value_at(text: str, dotted: str) -> Any:
    value = _load(text)
    for key in dotted.split("."):
        if not isinstance(value, dict | None):
            raise Refused(say("yaml.not_mapping", key=dotted))
        value = (value or {}).get(key)
    return value


def _with(data: Any, keys: list[str], value: Any) -> Any:
    return {**(data or {}), keys[0]: _with((data or {}).get(keys[0]), keys[1:], value)} if keys else value


def _verified(text: str, edited: str, dotted: str, value: Any) -> str:
    try:
        if _load(edited) == _with(_load(text), dotted.split("."), value):
            return edited
    except (Refused, RecursionError):
        pass
    raise Refused(say("yaml.not_editable", key=dotted))


def _find(text: str, keys: list[str]) -> tuple[Node | None, Node | None, list[str]]:
    """The deepest key on the path that exists, its value, and the keys that are left."""
    key, node = None, yaml.compose(text, _PositionLoader)
    while keys and isinstance(node, MappingNode) and (pairs := [p for p in node.value if p[0].value == keys[0]]):
        (key, node), keys = pairs[-1], keys[1:]
    return key, node, keys


def _put(text: str, path: list[str], value: Any) -> str:
    """Writes a scalar at the path, or appends a list's item there."""
    key, node, rest = _find(text, path)
    value = _with(None, rest, value)
    if isinstance(node, CollectionNode):
        return _append(text, node, value)
    start, end = (node.start_mark.index, _end(text, node)) if node else (len(text), len(text))
    if key is None:  # an empty document
        text = text[:start] + text[end:]
        return _add_lines(text, len(text), 0, value)
    parent = _find(text, path[: len(path) - len(rest) - 1])[1]
    is_in_flow = isinstance(parent, CollectionNode) and parent.flow_style
    if isinstance(value, dict | list) and not is_in_flow:
        before = text[:start].rstrip(" ")
        return _add_lines(before + text[end:], len(before), key.start_mark.column + 2, value)
    is_plain = not is_in_flow and isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w./-]*", value)
    written = value if is_plain and _load(value) == value else _json(value)
    space = " " if start == end else ""  # after a colon that had nothing behind it
    return text[:start] + space + written + text[end:]


def _append(text: str, node: CollectionNode, value: Any) -> str:
    """Adds a section's new key, or a list's new item, in the style that it is written in."""
    if node.flow_style:
        at = _end(text, _last_child(node)) if node.value else node.end_mark.index - 1
        return text[:at] + (", " if node.value else "") + _json(value)[1:-1] + text[at:]
    first = node.value[0][0].start_mark.index if isinstance(node, MappingNode) else _dash(text, node.value[0])
    return _add_lines(text, _end(text, node), len(text[:first].rpartition("\n")[2].lstrip("\ufeff")), value)


def _without(text: str, key: Node, node: SequenceNode, index: int) -> str:
    item = node.value[index]
    start, end = item.start_mark.index, _end(text, item)
    if not node.flow_style:
        start, after = _dash(text, item), text[end : _line_end(text, end)]
        if after.strip():  # its comment stays
            text = text[:start] + text[end:].lstrip(" ")
        else:
            text = text[: len(_without_line_end(text[:start].rstrip(" ")))] + text[end + len(after) :]
        colon = text.find(":", key.end_mark.index) + 1
        return text if len(node.value) > 1 else f"{text[:colon]} []{text[colon:]}"
    if comma := COMMA.match(text, end):
        return text[:start] + text[end : comma.start(1)] + text[comma.end() :]
    if index and (comma := COMMA.match(text, _end(text, node.value[index - 1]))):
        between = text[comma.start(1) + 1 : start]
        return text[: comma.start(1)] + (between if "#" in between else "") + text[end:]
    return text[:start] + text[end:]


def _add_lines(text: str, after: int, indent: int, value: Any) -> str:
    """Adds the value in block style below the line that holds the position."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = yaml.safe_dump(value, allow_unicode=True, width=float("inf")).removesuffix("\n").split("\n")
    block, at = newline.join(" " * indent + line for line in lines), _line_end(text, after)
    is_at_line_start = text[:at].lstrip("\ufeff")[-1:] in ("", "\n") and at == len(text)
    return text[:at] + (block + newline if is_at_line_start else newline + block) + text[at:]


def _end(text: str, node: Node) -> int:
    """Where a node's own text ends. PyYAML's mark for a block lies after the comments that follow it."""
    if isinstance(node, CollectionNode) and not node.flow_style:
        return _end(text, _last_child(node))
    return max(node.start_mark.index, len(_without_line_end(text[: node.end_mark.index])))


def _last_child(node: Node) -> Any:
    return node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]


def _dash(text: str, item: Node) -> int:
    return text.rfind("-", 0, item.start_mark.index)


def _line_end(text: str, at: int) -> int:
    return next(LINE_END.finditer(text, at)).start()


def _without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _json(value: Any) -> str:
    """Valid in flow style and in a file that is JSON."""
    written = json.dumps(value, ensure_ascii=False)
    return written if written.isprintable() else json.dumps(value)
