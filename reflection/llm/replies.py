"""Gets a checked value out of whatever a model wrote around it."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

MAX_REPLY_CHARS = 200_000
MAX_OPENINGS = 200
FIRST_KEY = re.compile(r"""\{\s*["']?(\w+)["']?\s*:""")

ANY_CASE = BeforeValidator(lambda word: str(word).lower())
AS_A_LIST = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
FIRST_WORD = BeforeValidator(lambda words: re.split(r"\W", str(words).strip().lower())[0])  # "Harmful - it would…"

T = TypeVar("T", bound=BaseModel)


class ReplyShape(BaseModel):
    """The base of every reply's shape. It accepts null for "nothing", and a number for text."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, given: Any) -> Any:
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None or key not in optional}


class Unusable(Exception):
    """Says to the model, in English, what was wrong with its reply."""


def parse(content: str, shape: type[T]) -> T:
    if not (answer := content[-MAX_REPLY_CHARS:].strip()):
        raise Unusable("the reply was empty")
    if (value := _last_object(answer, set(shape.model_fields))) is None:
        raise Unusable("it held no complete JSON object of the shape asked for")
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        raise Unusable("; ".join(problems)) from None


def _last_object(text: str, keys: set[str]) -> Any:
    """The last whole JSON object with a key that we asked for, or `{}` if that is the only object."""
    found: Any = {} if re.fullmatch(r"[^{}]*\{\s*\}[^{}]*", text) else None
    position = 0
    for _ in range(MAX_OPENINGS):
        if (position := text.find("{", position)) < 0:
            break
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(text, position)
        except (ValueError, RecursionError):
            if (first := FIRST_KEY.match(text, position)) and first[1] in keys:
                return _repaired(text[position:])  # an object inside a broken reply must not pass for the reply
            position += 1
        else:
            found = value if keys & value.keys() else found
    return found


def _repaired(text: str) -> Any:
    """Mends a stray comma or quote. A reply that was cut off is never completed by guessing."""
    import json_repair

    body = text[: text.rfind("}") + 1]
    is_whole = text.count("{") == text.count("}") < MAX_OPENINGS and len(body) < 40_000
    return value if is_whole and isinstance(value := json_repair.loads(body), dict) and value else None
