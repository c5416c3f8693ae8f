"""Takes the answer to which of the people who talk to the agent is the owner."""

import zlib

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.issues.speakers import choose_owner, recognise_again
from reflection.records.speaker import Speaker
from reflection.wording import say

NOBODY = "none"


def speakers(engine: Engine) -> list[Speaker]:
    """Everyone who has talked to a profile, each once."""
    owners = engine.owners()
    by_id = {person.id: person for profile in owners.profiles for person in owners.people_of(profile.name)}
    return list(by_id.values())


def choose(engine: Engine, answer: str) -> None:
    """Takes a person's id, its short form, or `none`."""
    chosen = next((person.id for person in speakers(engine) if answer in (person.id, short_id(person))), None)
    if chosen is None and answer.lower() != NOBODY:
        raise Refused(say("owner.no_such"))
    with engine.journal.locked():
        choose_owner(engine.store, engine.owners(), chosen, engine.clock.now())
        recognise_again(engine.store, engine.owners())
        engine.rule_books.publish(engine.profiles())  # the owner's own lessons follow the answer


def short_id(person: Speaker) -> str:
    """For a button, since an id may be longer than what one can send."""
    return f"{zlib.crc32(person.id.encode()):08x}"
