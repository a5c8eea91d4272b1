"""Playing."""

import sys
import threading

import numpy as np
import pytest
from conftest import ARM
from numpy.testing import assert_allclose

import reel


def test_a_player_moves_its_rig(animator, rig, step):
    assert rig.shown_time() is None
    player = rig.create_player("reach", rate=0.5)
    step(2)
    assert (rig["lamp/x"], rig["lamp/label"], player.time, rig.shown_time()) == (25, "dim", 1, 2)
    assert_allclose(rig["root/translation"], [1, 0, 0])
    assert_allclose(rig.matrices[:, :3, 3], [[1, 0, 0], [1, 1, 0]])
    assert_allclose(rig.matrix("hand")[:3, 3], [1, 1, 0])
    assert_allclose(rig.skin()[0, :3, 3], [1, 0, 0])
    assert (animator.changed, rig.players, rig.parents) == ([rig], [player], [-1, 0])
    player.stop()
    step(0)
    assert (rig["lamp/x"], player.playback) == (10, "stopped")


def test_bases_are_set_with_their_own_types(rig, step):
    rig.set_base("lamp/x", 3)
    rig.set_base("lamp/label", "é")
    rig.set_base("hand/translation", [0, 2, 0])
    step(0)
    assert (rig["lamp/x"], rig.get_base("lamp/label"), rig.matrix("hand")[1, 3]) == (3, "é", 2)
    for name, value in [("lamp/label", 8), ("lamp/x", "text"), ("hand/translation", 1)]:
        with pytest.raises(TypeError):
            rig.set_base(name, value)


def test_notices_name_the_players_own_document(rig, heard, step):
    clips = reel.loads(ARM)
    player = rig.create_player("reach", document=clips)
    step(5)
    assert [(each.kind, each.name, each.time) for each in heard] == [
        ("event", "a", 1), ("event", "b", 3), ("finished", "", 4)]
    assert (heard[0].player, heard[0].rig, heard[0].sequence) == (player, rig, clips.sequences[0])


def test_a_rig_hangs_from_one_of_another_document(animator, rig, step):
    body = reel.loads(ARM)
    holder = animator.create_rig(body)
    placed = np.eye(4)
    placed[:3, 3] = 5, 0, 0
    holder.set_transform(placed)
    rig.attach(holder, "hand")
    step(0)
    assert_allclose(rig.matrix("hand")[:3, 3], [5, 2, 0])
    assert rig.attached_to == (holder, body.targets["hand"])
    with pytest.raises(reel.ArgumentError, match="another animator"):
        rig.attach(reel.Animator().create_rig(body), "hand")


def test_a_crowd_is_written_to_the_rows_of_one_array(animator, arm, step):
    places = np.zeros((3, 3), np.float32)
    skins = np.zeros((3, 1, 4, 4), np.float32)
    for index in range(3):
        rig = animator.create_rig(arm)
        rig.bind("root/translation", places[index])
        rig.bind_skin("skin", skins[index])
        rig.create_player("reach", time=index)
    step(1)
    assert_allclose(places[:, 0], [1, 2, 3])
    assert_allclose(skins[:, 0, :, 3], [[1, 0, 0, 1], [2, 0, 0, 1], [3, 0, 0, 1]])


def test_a_flush_without_time_leaves_work_for_the_next(animator, arm):
    rigs = [animator.create_rig(arm) for _ in range(2000)]
    for rig in rigs:
        rig.create_player("reach")
    animator.advance(1)
    report = animator.flush(0)
    assert report.waiting > 0
    assert animator.flush().finished == report.waiting
    assert rigs[-1]["lamp/x"] == 25


def test_a_flush_lets_other_threads_run(arm):
    """With no switches by time, the other thread can only run while this one gives way."""
    animator = reel.Animator(threads=2)
    animator.create_rig(arm).create_player("reach", loop="repeat")
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e6)
    try:
        gate.release()
        assert any(animator.flush() and ran for _ in range(10**6))
    finally:
        sys.setswitchinterval(interval)
        other.join()
