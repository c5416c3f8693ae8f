"""Which of the people who talk to an agent is its owner. Nobody is, without one of the reasons in `_is_owner`."""

from contextlib import suppress
from dataclasses import dataclass, field

from reflection.agents.base import UNREADABLE, Profile
from reflection.privacy.redact import Redactor
from reflection.records.speaker import TERMINAL, Speaker

MAX_NAME_CHARS = 40


@dataclass
class Owners:
    named: list[str]  # the `owners` setting
    approvers: set[str]
    profiles: list[Profile]
    redact: Redactor
    remembered: dict[str, list[Speaker]] = field(default_factory=dict)  # by profile; a log may have lost them
    answers: dict[str, bool] = field(default_factory=dict)  # by id: whether the owner said that this is them
    _people: dict[str, list[Speaker]] = field(default_factory=dict)
    _recognised: dict[tuple[str, str, str], Speaker] = field(default_factory=dict)

    def recognise(self, profile: str, speaker: Speaker) -> Speaker:
        """The speaker as others are told of them: whether it is the owner, and a name that is safe to show."""
        key = profile, speaker.id, speaker.name
        if key not in self._recognised:
            is_owner = self._is_owner(profile, speaker)
            self._recognised[key] = Speaker(id=speaker.id, name=self._name_of(speaker), is_owner=is_owner)
        return self._recognised[key]

    def people_of(self, profile: str) -> list[Speaker]:
        """Everyone who has ever chatted with the profile, and whom its log identifies."""
        return [self.recognise(profile, person) for person in self._identified(profile)]

    def ids_in(self, profile: str) -> list[str]:
        """All by which the owner may be known in that profile's chats."""
        recognised = [person.id for person in self.people_of(profile) if person.is_owner]
        return sorted({*self.named, *self.approvers, *recognised})

    def is_shared(self, profile: str) -> bool:
        """Whether anyone but the owner talks to the profile."""
        return any(not person.is_owner for person in self.people_of(profile))

    def candidates(self) -> list[Speaker]:
        """Whom to ask the owner about: the people of each profile that has several, and no known owner."""
        found: dict[str, Speaker] = {}
        for profile in self.profiles:
            people = [person for person in self.people_of(profile.name) if not _writes_mail(person)]
            if len(people) > 1 and not any(person.is_owner for person in people):
                found |= {person.id: person for person in people if person.id not in self.answers}
        return [] if self.named else list(found.values())

    def _is_owner(self, profile: str, speaker: Speaker) -> bool:
        if speaker.id == TERMINAL or speaker.id in self.named or speaker.id in self.approvers:
            return True
        if not speaker.id:  # an older log names nobody. A name without an id could be anyone's
            return not speaker.name and not self.is_shared(profile)
        if speaker.id in self.answers:
            return self.answers[speaker.id]
        in_chats = [person.id for person in self._identified(profile) if not _writes_mail(person)]
        return not self.named and in_chats == [speaker.id]

    def _identified(self, name: str) -> list[Speaker]:
        if name not in self._people:
            people = list(self.remembered.get(name, []))
            for profile in self.profiles:
                if profile.name == name:
                    with suppress(*UNREADABLE):  # whoever reads its conversations reports that
                        people += profile.people()
            names = {each.id: self.redact.one_line(each.name, MAX_NAME_CHARS) for each in people}
            self._people[name] = [Speaker(id=each, name=names[each]) for each in names if each not in ("", TERMINAL)]
        return self._people[name]

    def _name_of(self, speaker: Speaker) -> str:
        if speaker.name or not self.redact.finds_secret(speaker.id.partition(":")[2]):
            return self.redact.one_line(speaker.name, MAX_NAME_CHARS)
        platform, _, number = speaker.id.partition(":")  # some platforms know people by their phone numbers
        return f"{platform}:…{number.partition('@')[0][-4:]}"


def _writes_mail(person: Speaker) -> bool:
    """Anyone can send an e-mail, and give it any sender."""
    return person.id.startswith("email:")
