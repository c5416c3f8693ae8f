import json
import re

from reflection.patches import aiming

STEP = "2. Write them up."
LESSON = "3. Name the sources."


def approve(world, patch):
    return world.engine.review.approve(patch.id, "dev")


def undo(world, patch):
    return world.engine.review.undo(patch.id, "dev")


def latest(world, patch):
    return world.store.patches.get(patch.id)


def edit(path, old, new):
    """An edit by hand."""
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def propose_for_all(world, old=STEP, new=f"{STEP}\n{LESSON}", **fields):
    """One patch for the `notes` skill of every profile."""
    copies = [(profile, profile.home / "skills/notes/SKILL.md") for profile in world.engine.profiles()]
    return world.engine.review.propose(aiming.patch_for(copies, old, new, **fields))


def propose_pitfall(world, advice, **fields):
    return world.engine.review.propose(aiming.standing_lesson([world.engine.profiles()[0]], advice, **fields))


def pitfalls_of(world):
    return world.home.path / "skills/local-pitfalls/SKILL.md"


def new_skill(name):
    return f"---\nname: {name}\ndescription: A new skill.\n---\n\nDo it well.\n"


def item(**fields):
    """A patch in the published format."""
    return {"skill_name": "skills/notes/SKILL.md", "old_text_pattern": STEP, "new_text": f"{STEP}\n{LESSON}"} | fields


def take(world, content, *profiles):
    """Imports bytes, or a value as JSON."""
    path = world.folder / "补丁.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return world.engine.importer().import_file(path, world.engine.profiles_named(list(profiles)))


def tree(world):
    """Every file and folder in every profile's skills/."""
    paths = world.home.path.glob("**/skills/**/*")
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


def carry_out(diff, lines):
    """What a reader would make of these lines by following the diff, with no help from the product."""
    result, taken = [], 0
    for line in diff.split("\n"):
        if header := re.fullmatch(r"@@ -(\d+),\d+ \+\d+,\d+ @@", line):
            start = int(header[1]) - 1
            result, taken = result + lines[taken:start], start
        elif line[0] == "+":
            result.append(line[1:])
        else:
            assert lines[taken] == line[1:]
            result += [lines[taken]] if line[0] == " " else []
            taken += 1
    return result + lines[taken:]
