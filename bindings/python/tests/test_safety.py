"""Nothing that a script does in any order may crash the interpreter."""

import copy
import gc
import itertools
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from conftest import ARM, ROOT
from numpy.testing import assert_allclose

import reel


@pytest.mark.parametrize("closing", [False, True])
@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_things_go_in_any_order(order, closing):
    things = [reel.loads(ARM), reel.Animator(lambda notice: notice.sequence, threads=2)]
    things.append(things[1].create_rig(things[0]))
    things.append(things[2].create_player("reach"))
    uses = [lambda: things[0].write(), lambda: (things[1].advance(1), things[1].flush()),
            lambda: things[2].matrices, lambda: things[3].seek(1)]
    for gone in order:
        try:
            if closing:
                things[gone].close() if gone < 2 else things[gone].destroy()
        except reel.StaleError:
            assert gone >= 2
        things[gone] = None
        for index in (index for index in range(4) if things[index] is not None):
            try:
                uses[index]()
            except reel.StaleError:
                assert closing


def test_a_rig_plays_on_after_its_document_is_closed(arm, rig, step):
    rig.create_player("reach")
    sequence = arm.sequences[0]
    arm.close()
    step(1)
    assert rig.matrix("hand")[0, 3] == 1
    with pytest.raises(reel.StaleError, match="document is closed"):
        sequence.name
    assert repr(sequence).startswith("<Sequence")


def test_stale_handles_raise(animator, arm, rig):
    player = rig.create_player("reach")
    rig.destroy()
    animator.create_rig(arm).create_player("reach")
    for use in [lambda: rig.matrices, lambda: rig.matrix("hand"), lambda: rig["lamp/x"],
                rig.destroy, player.play, lambda: player.time]:
        with pytest.raises(reel.StaleError):
            use()


def test_nothing_is_kept_alive_by_a_cycle():
    animator = reel.Animator(print)
    document = reel.loads(ARM)
    document.listen(print)
    animator.create_rig(document).bind("lamp/x", np.zeros(1, np.float32))
    references = [weakref.ref(animator), weakref.ref(document)]
    gc.disable()
    del animator, document
    alive = [reference() for reference in references]
    gc.enable()
    assert alive == [None, None]


def test_owners_and_handles_cannot_be_forged(arm):
    for forge in [lambda: copy.copy(arm), lambda: copy.deepcopy(arm.targets[0]), reel.Rig]:
        with pytest.raises(TypeError):
            forge()


def test_results_are_copies_that_outlive_everything(animator, arm, rig, step):
    rig.create_player("reach")
    step(1)
    matrices, hand = rig.matrices, rig.matrix("hand")
    long = arm.targets["lamp"].add_property("long", value=np.ones(99)).value
    step(1)
    animator.close()
    arm.close()
    assert (matrices[1, 0, 3], hand[0, 3], long.sum()) == (1, 1, 99)


@pytest.mark.parametrize("end", [lambda rig: rig.unbind("lamp/x"), lambda rig: rig.destroy()])
def test_a_bound_array_lives_as_long_as_it_is_written(rig, step, end):
    array = np.zeros(1, np.float32)
    rig.bind("lamp/x", array)
    with pytest.raises(ValueError):
        array.resize(10**6)
    reference = weakref.ref(array)
    del array
    rig.create_player("reach")
    step(1)
    assert reference()[0] == 25
    end(rig)
    assert reference() is None


def test_only_a_fitting_array_is_bound(rig):
    frozen = np.zeros(3, np.float32)
    frozen.flags.writeable = False
    for array in [np.zeros(3), np.zeros(2, np.float32), np.zeros(6, np.float32)[::2], frozen]:
        with pytest.raises((TypeError, ValueError)):
            rig.bind("root/translation", array)
    with pytest.raises(TypeError):
        rig.bind("lamp/label", np.ones(1, np.uintp))
    with pytest.raises(reel.Error):
        rig.bind_skin("skin", np.zeros((0, 4, 4), np.float32))


def play_with(handler):
    animator = reel.Animator(lambda notice: handler(animator, notice))
    animator.create_rig(reel.loads(ARM)).create_player("reach")
    animator.advance(3.5)
    return animator


@pytest.mark.parametrize("kind", [ValueError, KeyboardInterrupt, SystemExit])
def test_a_handlers_exception_comes_out_of_the_flush(kind):
    heard = []

    def handler(animator, notice):
        heard.append((notice.name, notice.rig["lamp/x"]))
        if notice.name == "a":
            raise kind

    animator = play_with(handler)
    with pytest.raises(kind):
        animator.flush()
    assert heard == [("a", 87.5), ("b", 87.5)]
    assert animator.flush().waiting == 0


def test_later_exceptions_of_one_flush_are_reported(monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: reported.append(event.exc_value.args))
    with pytest.raises(KeyError, match="a"):
        play_with(lambda animator, notice: {}[notice.name]).flush()
    assert reported == [("b",)]


@pytest.mark.parametrize("act, raised", [
    (lambda animator, notice: animator.close(), None),
    (lambda animator, notice: notice.rig.destroy(), None),
    (lambda animator, notice: notice.player.destroy(), None),
    (lambda animator, notice: notice.sequence.remove(), None),
    (lambda animator, notice: animator.flush(), "phase"),
])
def test_a_handler_may_pull_things_from_under_its_flush(act, raised):
    heard, status = [], None

    def handler(animator, notice):
        heard.append(notice.name)
        if notice.name == "a":
            act(animator, notice)
            gc.collect()

    try:
        play_with(handler).flush()
    except reel.Error as error:
        status = error.status
    assert (heard, status) == (["a", "b"], raised)


def test_a_listener_may_raise_leave_or_close(arm):
    arm.listen(lambda edits: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        arm.add_target("one")
    arm.listen(lambda edits: arm.listen(None))
    arm.add_target("two")
    assert len(arm.targets) == 5
    arm.listen(lambda edits: arm.close())
    arm.add_target("three")
    with pytest.raises(reel.StaleError):
        arm.undo()


def test_a_document_may_be_closed_inside_an_edit_or_a_bake(arm):
    with pytest.raises(reel.StaleError), arm.edit():
        arm.close()
    other = reel.loads(ARM)
    assert other.bake(progress=lambda share: other.close()).startswith(b"glTF")


def test_threads_may_share_a_document_and_an_animator(animator, arm):
    def work(number):
        for turn in range(30):
            target = arm.add_target(f"{number} {turn}", node=True)
            rig = animator.create_rig(arm)
            rig.create_player("reach", time=2, playback="paused")
            animator.flush()
            results.append((rig["lamp/x"], arm.sample_world("reach", 2)[1, 0, 3]))
            rig.destroy()
            target.remove()

    results = []
    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_allclose(results, [(50, 2)] * 120)


def test_the_interpreter_exits_with_everything_open():
    program = """
import reel, sys, threading
animator = reel.Animator(lambda notice: animator, threads=3)
document = reel.load(sys.argv[1])
animator.create_rig(document).create_player("walk", loop="repeat")
document.begin("step")
def play():
    while True:
        animator.advance(1)
        animator.flush()
threading.Thread(target=play, daemon=True).start()
"""
    subprocess.run([sys.executable, "-c", program, ROOT / "examples/data/walker.json"], check=True)
