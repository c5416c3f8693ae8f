from tests.patches.helpers import approve, undo


def test_old_text_and_reports_are_pruned_but_counts_backups_and_other_files_stay(world):
    skill = world.trouble()
    original = skill.read_bytes()
    world.dream()
    patch = approve(world, *world.store.patches.that_are("pending"))
    ours = list(world.state.glob("reports/*.json"))
    theirs = world.state / "reports/dream_20200101.json"
    theirs.write_text("{}")
    for _ in range(2):  # a longer gap would be taken for a clock that leapt
        world.wait(days=44)
        world.dream()
    [issue] = world.store.issues.every()
    assert world.store.incidents.of(issue) and all(path.exists() for path in ours)
    world.wait(days=4)
    world.dream()
    assert not world.store.incidents.of(issue) and not any(path.exists() for path in ours) and theirs.exists()
    assert world.store.issues.get(issue.id).counts.incidents == 4
    undo(world, patch)
    assert skill.read_bytes() == original
