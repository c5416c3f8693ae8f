"""A lesson keeps one identity, and its record, whichever patch words it."""

from tests.patches.helpers import propose_pitfall
from tests.patches.sources.test_follow_ups import BROKEN, KEPT, LESSON, SHARPER, day, lesson, plugin  # noqa: F401
from tests.scenes import approve, chat, judging, noting, standing, waiting


def identities(world):
    return {each.patch.id: each.id for each in world.store.lessons.in_force()}


def listed(world):
    views = world.engine.lesson_views()
    return [
        (each["id"], each["reached"], each["kept"], each["broken"]) for each in map(views.published, views.learnt())
    ]


def test_it_stays_through_a_rewording_its_undo_and_reapplying(world, model, plugin, lesson):  # noqa: F811
    review = world.engine.review
    day(world, [BROKEN] * 2, plugin)
    [rewording] = waiting(world)
    approve(world, rewording)
    model.script["read"] = judging(rewording.id, kept="甲比乙便宜")
    day(world, [KEPT] * 3, plugin)
    assert identities(world) == {rewording.id: lesson.id}
    assert listed(world) == [(rewording.id, 5, 3, 2)]
    assert not waiting(world), "the old wording's breaches are not held against the new one"

    review.undo(rewording.id, "me")
    assert identities(world) == {lesson.id: lesson.id}
    review.undo(lesson.id, "me")
    assert identities(world) == {}
    approve(world, review.reopen(lesson.id))
    assert identities(world) == {lesson.id: lesson.id}
    assert listed(world) == [(lesson.id, 5, 3, 2)]


def test_a_changed_mind_is_another_lesson_with_a_record_of_its_own(world, model, plugin, lesson):  # noqa: F811
    day(world, [KEPT] * 2, plugin)
    model.script |= {
        "read": noting("以后都用表格", kind="wish"),
        "draft": standing("比较时用表格。", old=f"- {LESSON}"),
    }
    day(world, [chat("以后都用表格")])
    [opposite] = waiting(world)
    assert approve(world, opposite).replaces == [lesson.id]
    assert identities(world) == {opposite.id: opposite.id}
    assert listed(world) == [(opposite.id, 0, 0, 0)]


def test_a_patch_is_no_lesson_until_it_is_applied(world):
    patch = propose_pitfall(world, SHARPER)
    assert (world.store.lessons.worded_by(patch), identities(world)) == (None, {})
    assert world.store.lessons.worded_by(approve(world, patch)).lines_in("default") == [f"- {SHARPER}"]
