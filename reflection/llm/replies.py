"""Gets a checked value out of whatever a model wrote around it."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

MAX_REPLY_CHARS = 200_000
MAX_OPENINGS = 200

ANY_CASE = BeforeValidator(lambda word: str(word).lower())

T = TypeVar("T", bound=BaseModel)


class Answer(BaseModel):
    """The shape of a reply. It forgives what models often write: null for "nothing", and a number for text."""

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
    answer = content[-MAX_REPLY_CHARS:].rpartition("</think>")[2].partition("<think>")[0].strip()
    if not answer:
        raise Unusable("the reply was empty")
    try:
        return shape.model_validate(_last_object(answer, set(shape.model_fields)))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        raise Unusable("; ".join(problems)) from None


def _last_object(text: str, keys: set[str]) -> Any:
    """The last whole JSON object with a key that we asked for; failing that, a repair of the text."""
    found, position = None, 0
    for _ in range(MAX_OPENINGS):
        if (position := text.find("{", position)) < 0:
            break
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(text, position)
        except (ValueError, RecursionError):
            position += 1
        else:
            found = value if keys & value.keys() else found
    return found or _repaired(text, keys)


def _repaired(text: str, keys: set[str]) -> Any:
    """Mends a stray comma or quote. A reply that was cut off is never completed by guessing."""
    import json_repair

    body = re.sub(r"```(?:json)?\s*$", "", text[max(text.find("{"), 0) :]).rstrip()
    is_whole = body.endswith("}") and body.count("{") == body.count("}") < 50 and len(body) < 20_000
    value = json_repair.loads(body) if is_whole else None
    if not (isinstance(value, dict) and keys & value.keys()):
        raise Unusable("it held no complete JSON object of the shape asked for")
    return value
