"""Secrets that a person types in a sentence. All are invented."""

import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.demo.home import agent, call, shell, user
from reflection.privacy.redact import MASK, Redactor
from tests.privacy import forms
from tests.scenes import chat, only_patch, python3, remember

redact = Redactor()
SECRETS, TALK = forms.read_prose(Path(__file__).with_name("prose.txt"))
PHRASE = "quiet otter lamp"


@pytest.mark.parametrize(("message", "secrets"), SECRETS, ids=range(len(SECRETS)))
def test_an_announced_secret_is_masked_in_its_message_and_where_it_is_echoed(message, secrets):
    heard = redact.having_heard([message])
    assert not forms.leaks(message, secrets, heard(message))
    assert [secret for secret in secrets if secret in heard(f"Refused '{secret}' twice")] == []


@pytest.mark.parametrize("message", TALK)
def test_talk_about_secrets_stays_readable(message):
    assert redact.typed(message) == message


@pytest.mark.parametrize(
    "message",
    [
        "My password is {} and then list my meetings.",
        "The password for the NAS is {}. Never use tables.",
        "passphrase:\n{}\nPlease keep the answer short",
        "wifi密码是 {}，以后回答不要用表格",
        "site,password,note\nbank,{},ask first\nNow sort them by site",
    ],
)
def test_the_request_around_a_secret_is_kept(message):
    assert redact.typed(message.format(PHRASE)) == message.format(MASK)


def test_a_message_with_windows_line_ends_is_read_as_it_is_quoted():
    message = f"site,password\r\nbank,{PHRASE}\r\n"
    assert redact.having_heard([message]).brief(message, 200) == f"site,password\nbank,{MASK}"


def test_a_short_secret_is_masked_elsewhere_only_as_a_whole_word():
    heard = redact.having_heard(["the pin is 4821", "提取码 oak"])
    assert heard("-p4821 (4821) 48210 oak.zip cloak oaks") == f"-p{MASK} ({MASK}) 48210 {MASK}.zip cloak oaks"


def test_a_phrase_is_known_without_its_spaces_and_without_the_words_that_ran_on():
    heard = redact.having_heard([f"the passphrase is {PHRASE} connect the printer"])
    assert heard(f"{PHRASE}? quietotterlampconnecttheprinter") == f"{MASK}? {MASK}"


def test_tool_output_and_skills_are_not_read_as_prose():
    text = "Password strength meter is hidden. The pin for the left wheel is 4821."
    assert redact(text) == redact.having_heard([], [("terminal", {"command": text})], [text])(text) == text
    assert "4821" not in redact.typed(text)


def test_a_table_of_any_length_is_masked_to_its_end():
    table = "user,password\n" + "".join(f"user{n},plum tree {n}\n" for n in range(3000))
    assert "plum" not in redact.typed(table)


@pytest.mark.parametrize("piece", ["password ", "password\n", "a,password\n", "密码", "key "])
def test_a_huge_paste_is_quick_and_hides_no_secret_after_it(piece):
    start = time.process_time()
    heard = redact.having_heard([f"{piece * 20_000}\n\nMy passphrase is {PHRASE}"])
    assert heard(PHRASE) == MASK
    assert time.process_time() - start < 10


PIECES = [
    *"password pin code 密码 是 ， 。 is : = , . | \" ' ` the and for as 1. 1234 blue ( ) ```".split(),
    *" \n\t\xa0",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES + [" "] * 8)).map("".join))
def test_no_message_makes_other_words_vanish(message):
    assert redact.having_heard([message])("Nothing here, or there.") == "Nothing here, or there."


def sent_and_stored(world, model):
    world.dream()
    assert model.prompts("read")
    files = [path.read_bytes() for path in world.state.rglob("*") if path.is_file()]
    return "".join(model.prompts()) + b"".join(files).decode(errors="replace")


@pytest.mark.parametrize(
    "telling",
    [
        user(f"That's wrong, the passphrase is {PHRASE}"),
        agent("What is the passphrase for the archive?") + user(PHRASE),
        agent("请把解压密码发给我。") + user(PHRASE),
        call("clarify", {"question": "Which PIN? Please enter your PIN."}, {"user_response": PHRASE}),
    ],
    ids=["announced", "asked for", "asked for in Chinese", "through clarify"],
)
def test_a_typed_secret_and_its_echoes_are_neither_sent_nor_stored(world, model, telling):
    echoes = shell(f"unlock '{PHRASE}'", f"Error: {PHRASE} was refused", 1) + agent(f"I tried {PHRASE}.")
    world.say(user("Open the archive.") + telling + echoes + user("Now list my meetings."))
    everything = sent_and_stored(world, model)
    assert "otter" not in everything and "list my meetings" in everything


@pytest.mark.parametrize(
    "reply", ["Never mind", "skip that step", "I don't have it", "It is in the vault", "算了，不用了"]
)
def test_a_reply_that_gives_no_secret_stays_readable(world, model, reply):
    world.say(user("Log in.") + agent("What is your password?") + user(reply))
    assert reply in sent_and_stored(world, model)


def test_a_secret_that_the_agent_has_put_in_its_memory_is_not_sent(world, model):
    remember(world.home, f"The wifi passphrase is {PHRASE}.", "Likes tea.")
    world.say(chat("Thanks."))
    everything = sent_and_stored(world, model)
    assert "otter" not in everything and "Likes tea" in everything


def test_what_is_typed_to_dreambot_is_prose_too(world, model):
    words = f"The wifi passphrase is {PHRASE}"
    assert "secret" in world.run("teach", words, status=1).stderr
    world.say(python3(), python3())
    world.configure(model="none")
    patch = only_patch(world)
    world.configure(model=model.settings)
    world.run("revise", patch.id, words, status=1)
    assert f"passphrase is {MASK}" in model.prompts("draft")[-1]
    assert world.engine.review.reject(patch.id, "me", words).rejected_for == f"The wifi passphrase is {MASK}"
