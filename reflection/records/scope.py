"""Where a lesson holds, within its profiles. Each part that is empty sets no limit."""

from pydantic import ConfigDict

from reflection.records.base import Record


class Scope(Record):
    model_config = ConfigDict(frozen=True)

    project: str = ""  # a folder, or only a project's name
    person: str = ""  # a `Speaker.id`, or `lists.OWNER`
    until: str = ""  # its last day, as YYYY-MM-DD

    @property
    def is_limited(self) -> bool:
        return bool(self.project or self.person or self.until)

    def has_ended_by(self, day: str) -> bool:
        return bool(self.until) and self.until < day


EVERYWHERE = Scope()
