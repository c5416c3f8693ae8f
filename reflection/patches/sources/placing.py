"""Where a drafted standing lesson goes. The model proposes a scope, and code keeps what the evidence allows."""

import posixpath
from pathlib import PurePosixPath

from reflection.agents.base import Profile
from reflection.files import standing
from reflection.lessons.choices import is_a_project
from reflection.patches import aiming
from reflection.portable import lists
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch, Related
from reflection.records.scope import Scope
from reflection.study.draft import Assignment, Draft

MAX_CUES, MAX_CUE_CHARS = 12, 40
MIN_FOLDERS = 4  # `/`, and three more: a home folder is no project


def standing_patch(reply: Draft, assignment: Assignment, profiles: list[Profile], lessons: list[Lesson]) -> Patch:
    amended = _lesson_quoted(reply.old_text, lessons)
    old, scope = _place(reply, assignment, amended)
    is_a_whole_line = not old or old.startswith("- ")
    words = lists.COMMENT.sub("", reply.new_text).strip() if is_a_whole_line else reply.new_text
    patch = aiming.standing_lesson(profiles, words, old, scope)
    patch.cues = [cue.strip() for cue in reply.cues if 0 < len(cue.strip()) <= MAX_CUE_CHARS][:MAX_CUES]
    patch.is_general = reply.general
    quoted = [*(_lesson_quoted(quote, lessons) for quote in reply.conflicts), amended]
    replaced = amended if old else None
    names = dict.fromkeys(each.patch.id for each in quoted if each and each is not replaced)
    patch.related = [Related(patch=name, how="conflicts") for name in names]
    return patch


def _place(reply: Draft, assignment: Assignment, amended: Lesson | None) -> tuple[str, Scope]:
    """The text that the lesson replaces, if any, and its scope."""
    old, scope = reply.old_text, proposed_scope(reply, assignment)
    if not amended:
        is_in_their_list = old in standing.text_in(assignment.knowledge.profile.skills, scope.person)
        is_kept_apart = assignment.is_private or assignment.choice.person
        return old, scope if is_in_their_list or is_kept_apart else scope.model_copy(update={"person": ""})
    if not _may_amend(assignment, amended.patch.scope):
        return "", scope  # it gets a line of its own in the speaker's list
    if lists.bullet_of([old]).words == amended.patch.words:
        old = "\n".join(amended.patch.written_lines(amended.copies[0]))  # with its comment, which is written anew
    return old, _with_new_limits(amended.patch.scope, scope)


def proposed_scope(reply: Draft, assignment: Assignment) -> Scope:
    """Only the owner can widen a lesson, and never one about their private life without a tap of its own."""
    may_widen = assignment.person == lists.OWNER and not assignment.is_private
    until = lists.day_in(reply.until)
    proposed = Scope(
        project=reply.project if _is_known_project(reply.project, assignment) else "",
        person="" if reply.for_everyone and may_widen else assignment.person,
        until=until if until >= assignment.today else "",
    )
    return assignment.choice.applied_to(proposed)


def _is_known_project(project: str, assignment: Assignment) -> bool:
    """One of the examples' folders, or one that holds it; or a name or folder that the person has said."""
    if not (project and is_a_project(project)):
        return False
    folder = PurePosixPath(posixpath.normpath(project))
    is_above_one = any(PurePosixPath(each).is_relative_to(folder) for each in assignment.projects)
    holds_one = is_above_one and len(folder.parts) >= MIN_FOLDERS
    said = " ".join([assignment.wish, *(each.said for each in assignment.examples)])
    return project in assignment.projects or holds_one or project.lower() in said.lower()


def _may_amend(assignment: Assignment, scope: Scope) -> bool:
    """A guest changes only their own lessons, and something private stays out of the list for everyone."""
    if assignment.choice.person is not None:
        return assignment.choice.person == scope.person
    if assignment.person in ("", scope.person):
        return True
    return assignment.person == lists.OWNER and not scope.person and not assignment.is_private


def _with_new_limits(scope: Scope, proposed: Scope) -> Scope:
    """Other words never widen a lesson."""
    return Scope(project=proposed.project or scope.project, person=scope.person, until=proposed.until or scope.until)


def _lesson_quoted(quote: str, lessons: list[Lesson]) -> Lesson | None:
    words = lists.bullet_of([quote.strip()]).words
    return next((each for each in lessons if words and words in each.patch.words), None)
