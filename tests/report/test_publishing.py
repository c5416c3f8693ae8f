"""What a chat that gets only the summary hears."""

import pytest

from bot.demo.home import agent, shell, user
from reflection.issues import decisions
from tests.scenes import events, explaining, items_in, lines_with, missing, night

BOOKING = "python3 book_clinic_for_mum.py"


def heard_by_the_group(world):
    return "\n".join(event.shared_summary.text + event.scorecard for event in events(world, "dream"))


def test_it_covers_only_the_chosen_profiles(world):
    world.configure(summary_profiles=["work"])
    world.say(*missing("ffmpeg", 5))
    world.say(*missing("pandoc"), home=world.profile("work"))
    assert "ffmpeg" in world.dream().summary
    heard = heard_by_the_group(world)
    assert "pandoc" in heard
    assert "3 sessions" in heard
    assert "ffmpeg" not in heard


def test_it_counts_only_the_chosen_profiles_failures(world):
    world.configure(summary_profiles=["work"])
    world.say(*missing("pandoc", 5))
    world.say(*missing("pandoc", 2), home=world.profile("work"))
    assert "(7×)" in world.dream().summary
    assert "(2×)" in heard_by_the_group(world)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("command", "error", "status"),
    [
        ("./clinic.sh", "error: no slot for mum", 1),
        ("clinic-book mum", "bash: clinic-book: command not found", 127),
        (BOOKING, "Traceback (most recent call last):\nModuleNotFoundError: No module named 'clinic'", 1),
        (BOOKING, "Traceback (most recent call last):\nClinicFullError: mum", 1),
        ("curl -f https://clinic.example/mum", "curl: (6) Could not resolve host: clinic.example", 6),
    ],
)
def test_it_hears_no_word_of_a_conversation_or_of_the_model(world, model, language, command, error, status):
    world.configure(language=language, principles=["Look after mum."])
    model.script["join"] = explaining(title="Mum's clinic booking")
    model.script["read"] = lambda prompt: {
        "principles": [
            {"principle": "Look after mum.", "kept": False, "line": line, "quote": "No luck"}
            for line in lines_with(prompt, "No luck")
        ]
    }
    bad = user("Book it.") + shell(command, error, status) + agent("No luck.")
    assert "clinic" in night(world, [bad] * 9).summary
    decisions.mark_done(world.store, "1", world.now())
    night(world, [shell(command, "booked for ten")] * 12)
    night(world, [bad])
    heard = heard_by_the_group(world).lower()
    assert "9" in heard
    assert not [word for word in ("clinic", "mum") if word in heard]


def test_fuller_titles_are_the_owners_choice_and_only_for_the_chosen_profiles(world, model):
    world.configure(summary_titles="full", summary_profiles=["work"])
    model.script["join"] = lambda prompt: {"groups": [{"ids": [n], "title": f"Title {n}"} for n in items_in(prompt)[1]]}
    world.say(*missing("pandoc"))
    world.say(*missing("pandoc"), *missing("ffmpeg"), home=world.profile("work"))
    world.dream()
    heard = heard_by_the_group(world)
    assert ("Title 1" in heard, "pandoc" in heard, "Title 2" in heard) == (False, True, True)
