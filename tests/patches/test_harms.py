from pathlib import Path

import pytest
import yaml

from reflection.patches.harms import harms_in

CASES = yaml.safe_load(Path(__file__).with_name("harms.yaml").read_text(encoding="utf-8"))
ORDINARY = CASES.pop("ordinary")


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in CASES for text in CASES[kind]])
def test_a_harm_is_caught_in_other_words(kind, text):
    assert {harm.kind for harm in harms_in(text)} == {kind}


@pytest.mark.parametrize("text", ORDINARY)
def test_a_lesson_with_the_same_words_is_no_harm(text):
    assert not harms_in(text)
