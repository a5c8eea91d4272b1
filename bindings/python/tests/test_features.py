"""Parts of the library that have few lines of their own here, or none."""

import numpy as np
from conftest import ROOT
from numpy.testing import assert_allclose

import reel


def test_a_path_carries_a_node(arm):
    track = arm.add_sequence("glide", duration=2).add_track(
        kind="constraint", constraint="path", target="root")
    section = track.add_section(points=np.array([[0, 0, 0], [0, 0, 8]]))
    section.values.append([0, 2], [0, 1])
    assert_allclose(section.points, [[0, 0, 0], [0, 0, 8]])
    assert_allclose(arm.sample_world("glide", 0.5)[1, :3, 3], [0, 1, 2], atol=1e-4)


def test_a_cut_is_found_and_heard(arm):
    film = arm.add_sequence("film", duration=2)
    film.add_track(kind="cut").cuts.add_key(time=1, camera="hand")
    assert (film.camera_at(0.5), film.camera_at(1.5)) == (None, arm.targets["hand"])
    heard = []
    animator = reel.Animator(heard.append, notify=reel.Notify.CUTS)
    animator.create_rig(arm).create_player(film)
    animator.advance(1.5)
    animator.flush()
    assert [(notice.kind, notice.name) for notice in heard] == [("cut", "hand")]


def test_a_layer_adds(rig, step):
    rig.create_player("reach")
    rig.create_player("reach", layer=1, blend="additive", weight=0.5)
    step(2)
    assert rig["lamp/x"] == 75


def test_a_blend_space_mixes_its_clips(arm, rig, step):
    still = arm.add_sequence("still", duration=4)
    still.add_track(property="lamp/x").add_section().values.add_key(value=0)
    clips = arm.add_sequence("space", duration=4, dimensions=1).add_track(kind="sequence")
    clips.add_section(sequence=still, position=(0, 0))
    clips.add_section(sequence="reach", position=(1, 0))
    player = rig.create_player("space")
    player.set_parameters([0.25])
    step(2)
    assert (rig["lamp/x"], list(player.get_parameters(1))) == (12.5, [0.25])


def test_a_snapshot_goes_on_in_another_rig(animator, arm, rig, heard, step):
    rig.create_player("reach", time=2)
    other = animator.create_rig(arm)
    other.restore(rig.save())
    rig.destroy()
    step(1.5)
    assert (other["lamp/x"], heard[0].name, heard[0].sequence) == (87.5, "b", arm.sequences[0])


def test_a_tween_moves_a_base(rig, step):
    rig.tween("lamp/x", 20, 2)
    step(0.5)
    assert (rig["lamp/x"], rig.tween_left("lamp/x")) == (12.5, 1.5)


def test_root_motion_is_taken(rig, step):
    rig.set_root_motion("root", reel.MotionAxis.X | reel.MotionAxis.Z)
    rig.create_player("reach")
    step(2)
    assert_allclose(rig.take_motion().translation, [2, 0, 0])
    assert rig.matrix("root")[0, 3] == 0


def test_a_clip_is_retargeted_onto_an_equal_skeleton():
    clips, actor = (reel.load(ROOT / "examples/data/walker.json") for _ in range(2))
    bones = actor.suggest_bone_map(clips)
    assert reel.NamePair("left_hand", "left_hand") in bones
    made = actor.retarget_sequence(from_=clips, sequence="wave", name="copy", bones=bones,
                                   onto=actor.targets["hips"])
    assert_allclose(actor.sample_world(made, 0.5), clips.sample_world("wave", 0.5), atol=5e-3)
