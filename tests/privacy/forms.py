"""A file of forms has a text a line. «kind» marks where a secret stands, and a line with no mark holds none."""

import random
import re
import string
from pathlib import Path

MARK = re.compile(r"«(\w+)»")


def _random(length: int, alphabet: str) -> str:
    return "".join(random.Random(length).choices(alphabet, k=length))


# All invented. The identity and card numbers have valid check digits.
VALUES = {
    "password": ["r7TqW2zLp", "Maple@2031", "tulip4286", "Harbour77!"],
    "key": [_random(30, string.ascii_letters + string.digits), _random(32, "0123456789abcdef")],
    "phone": ["13900001111", "139 0000 1111", "+44 20 7946 0958", "(202) 555-0143"],
    "identity": ["11010519491231002X"],
    "card": ["4111 1111 1111 1111", "6200000000000005"],
}


def read(path: Path) -> tuple[list[str], list[str]]:
    """The forms with a secret, and the ordinary lines."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if MARK.search(line)], [line for line in lines if not MARK.search(line)]


def filled(form: str) -> list[tuple[str, str]]:
    """Each text that the form makes, with its secret."""
    before, kind, after = MARK.split(form)
    return [(before + value + after, value) for value in VALUES[kind]]


def shows(text: str, secret: str) -> bool:
    """Six characters in a row are a leak."""
    return any(secret[at : at + 6] in text for at in range(len(secret) - 5))


def read_prose(path: Path) -> tuple[list[tuple[str, list[str]]], list[str]]:
    """Here each secret stands between the marks itself. Returns the messages with their secrets, and the others."""
    lines = [line.replace(r"\n", "\n").replace(r"\t", "\t") for line in path.read_text(encoding="utf-8").splitlines()]
    marked = [(re.sub("[«»]", "", line), re.findall("«(.*?)»", line)) for line in lines]
    return [each for each in marked if each[1]], [message for message, secrets in marked if not secrets]


def leaks(message: str, secrets: list[str], redacted: str) -> bool:
    """One word of a phrase is a leak, unless the rest of the message has that word too."""
    for secret in secrets:
        message = message.replace(secret, " ")
    words = [word for secret in secrets for word in secret.split() if word not in message]
    return any(each in redacted.replace("[REDACTED]", " ") for each in secrets + words)
