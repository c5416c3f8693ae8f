"""The ids that people see and type: `patch-041` and `issue-007`."""

import re
import unicodedata
from typing import Literal

from reflection.errors import BadSettings
from reflection.wording import say

IdKind = Literal["patch", "issue"]


def number_in(name: str, kind: IdKind) -> int:
    """41 from `41`, `#41`, `patch-041` or `＃４１`."""
    match = re.fullmatch(rf"#?(?:{kind}-?)?([0-9]{{1,9}})", unicodedata.normalize("NFKC", name).strip().lower())
    if not match:
        raise BadSettings(say(f"input.not_{kind}_id"))
    return int(match[1])


def id_of(number: int | None, kind: IdKind) -> str:
    return f"{kind}-{number:03}"
