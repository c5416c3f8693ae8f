import ast
import re
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest
import yaml

from reflection.wording import catalogue, say, speak

BY_VARIABLE = (
    "cause.",
    "cues.",
    "plain_words.",
    "bare_words.",
    "plugin_state.",
    "block_state.",
    "hooks_state.",
)  # sections
ROOT = Path(__file__).parents[1]


def blanks(sentence):
    return {name.partition(".")[0] for _, name, _, _ in Formatter().parse(sentence) if name}


def calls_of_say():
    for path in (*ROOT.glob("bot/**/*.py"), *ROOT.glob("reflection/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
                key = node.args[0]
                for each in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                    if isinstance(each, ast.Constant):
                        yield each.value, {keyword.arg for keyword in node.keywords}


def test_both_languages_have_the_same_sentences_with_the_same_blanks():
    english, chinese = ({key: blanks(text) for key, text in catalogue(each).items()} for each in ("en", "zh"))
    assert english == chinese


def test_every_sentence_that_the_code_names_exists_and_is_given_its_blanks():
    calls, sentences = list(calls_of_say()), catalogue("en")
    assert len(calls) > 100
    assert [key for key, _ in calls if key not in sentences] == []
    unfilled = [key for key, given in calls if None not in given and not blanks(sentences[key]) <= given]
    assert unfilled == []


def test_every_sentence_is_used():
    """A key stands whole in the source, or is built there, as in `f"status.{…}"`, from a word that does."""
    files = [path for part in ("bot", "reflection") for path in (ROOT / part).rglob("*")]
    source = "\n".join(path.read_text("utf-8") for path in files if path.suffix in (".py", ".html", ".j2"))
    whole, words = set(re.findall(r"""["']([\w.]+)["']""", source)), set(re.findall(r"\w+", source.lower()))
    built = [*re.findall(r"""["'](\w+\.\w*)(?:\{[^}]*\}(\w*)|["'] ~)""", source), *((each, "") for each in BY_VARIABLE)]
    named_by_others = re.compile(r"invalid\.\w+|wecom\.-?\d+")  # pydantic's kinds of error, and WeCom's codes

    def is_built(key):
        fillings = (key[len(start) :].removesuffix(end) for start, end in built if key.startswith(start))
        return any(
            each.removesuffix("_once").removesuffix("_added").removesuffix("_by_others") in words for each in fillings
        )

    assert [key for key in catalogue("en") if not (key in whole or is_built(key) or named_by_others.match(key))] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_sentence_is_written_twice(language):
    keys = Counter(
        f"{section.value}.{name.value}"
        for path in (*ROOT.glob(f"bot/**/{language}/*.yaml"), *ROOT.glob(f"reflection/**/{language}/*.yaml"))
        for section, sentences in yaml.compose(path.read_bytes()).value
        for name, _ in sentences.value
    )
    assert [key for key, times in keys.items() if times > 1] == []


def test_numbers_and_lists_follow_the_language():
    assert say("cli.imported", n=1, ids=["a"]) == "1 patch taken in. a"
    assert say("cli.imported", n=2, ids=["a", "{b}"]) == "2 patches taken in. a, {b}"
    speak("zh")
    assert say("cli.imported", n=2, ids=["a", "b"]).endswith("a、b")
