"""The ways in which a patch comes about, and what follows from each. Code asks for a trait, and not for a name."""

from typing import Literal, NamedTuple

PatchSource = Literal[
    "dream",
    "teach",
    "import",
    "hermes",
    "revision",
    "removal",
    "restore",
    "merge",
    "follow_up",
    "scope",
    "hand",
    "stop",
    "share",
]


class Origin(NamedTuple):
    teaches: bool = True  # in a skill, it becomes a lesson
    reads_alone: bool = True  # its lines make sense outside their skill, so the plugin may say them
    is_by_a_dream: bool = False  # nobody asked for it
    may_quote_logs: bool = False  # its words may retell a conversation, and are erased with it
    has_fixed_files: bool = False  # it was made for exactly its files, and cannot be given other profiles
    may_rewrite: bool = False  # it may change most of a file's lines


ORIGINS: dict[PatchSource, Origin] = {
    "dream": Origin(is_by_a_dream=True, may_quote_logs=True),
    "teach": Origin(),
    "import": Origin(reads_alone=False),
    "hermes": Origin(reads_alone=False, has_fixed_files=True),  # from the agent's own queue
    "revision": Origin(may_quote_logs=True),
    "follow_up": Origin(may_quote_logs=True),
    "scope": Origin(may_quote_logs=True, may_rewrite=True),
    "hand": Origin(),  # found in a file, and never written by us
    "merge": Origin(has_fixed_files=True, may_rewrite=True),  # stored ones remain, and no more are made
    "stop": Origin(teaches=False, has_fixed_files=True),  # changes a lesson's stop, and no file
    "share": Origin(teaches=False, has_fixed_files=True),  # copies lessons into a project's own file
    "removal": Origin(teaches=False, has_fixed_files=True, may_rewrite=True),
    "restore": Origin(teaches=False, has_fixed_files=True, may_rewrite=True),
}
