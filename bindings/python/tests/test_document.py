"""Loading, saving, authoring, editing and sampling."""

import math
from fractions import Fraction

import numpy as np
import pytest
from conftest import ARM, ROOT
from numpy.testing import assert_allclose

import reel


def test_the_world_is_sampled_with_translations_in_the_last_column(arm):
    world = arm.sample_world("reach", [3, -1, 9, 0.5])
    assert world.shape == (4, 2, 4, 4)
    assert_allclose(world[:, arm.nodes.index("hand"), :3, 3],
                    [[3, 1, 0], [0, 1, 0], [4, 1, 0], [0.5, 1, 0]])
    assert_allclose(world[..., 3, :], np.broadcast_to([0, 0, 0, 1], (4, 2, 4)))
    assert arm.sample_world("reach", []).shape == (0, 2, 4, 4)
    assert arm.sample_world("reach", 1).shape == (2, 4, 4)
    assert_allclose(arm.sample_node("reach", "hand", np.arange(8.0)[::2])[:, 0, 3], [0, 2, 4, 4])
    assert (arm.targets["hand"].node_index, arm.targets["lamp"].node_index) == (1, None)


def test_properties_are_sampled_in_seconds_or_frames(arm):
    assert_allclose(arm.sample("reach", "lamp/x", [1, 2]), [25, 50])
    assert_allclose(arm.sample("reach", "lamp/x", reel.frames([30, 45], 30)), [25, 37.5])
    assert_allclose(arm.sample("reach", "lamp/x", arm.sequences["reach"].frames(12)), 12.5)
    assert_allclose(arm.sample("reach", "root/translation", [1]), [[1, 0, 0]])
    assert list(arm.sample("reach", "lamp/label", [1, 3])) == ["dim", "bright"]


def test_a_frame_of_a_broadcast_rate_is_an_exact_tick(arm):
    sequence = arm.add_sequence("tv", rate=Fraction(30000, 1001))
    sequence.duration = sequence.frames(107892)
    assert sequence.rate == Fraction(30000, 1001)
    assert round(Fraction(sequence.duration) * 705600000) == 107892 * 23543520


@pytest.mark.parametrize("time", [math.nan, math.inf, 1e9])
def test_a_bad_time_is_refused(arm, time):
    with pytest.raises(ValueError):
        arm.sample_world("reach", [0, time])
    with pytest.raises(reel.ArgumentError):
        arm.sequences["reach"].duration = time


def test_a_document_is_authored_saved_and_loaded(tmp_path):
    document = reel.Document()
    lamp = document.add_target("lámpa")
    lamp.add_property("x", value=0.0)
    lamp.add_property("rotation", value=reel.Quat())
    sequence = document.add_sequence("rise", duration=2)
    curve = sequence.add_track(property="lámpa/x").add_section(ease_in=(1, "linear")).values
    curve.add_key(time=0, value=8)
    turn = sequence.add_track(property="lámpa/rotation").add_section().values
    turn.add_key(time=0, value=(0, 0, 0, 1), out=(0, 0, 0, 0))
    turn.append([2], [[0, 0, 1, 0]])
    document.save(tmp_path / "é.json")

    loaded = reel.load(tmp_path / "é.json")
    assert loaded.write() == document.write() == (tmp_path / "é.json").read_bytes()
    assert_allclose(loaded.sample("rise", "lámpa/x", [0.25, 1.5]), [2, 8])
    assert_allclose(loaded.sample_node("rise", "lámpa", 1)[:2, :2], [[0, -1], [1, 0]], atol=1e-6)


@pytest.mark.parametrize("value", [1.5, 3, True, "text", reel.Quat(0, 1, 0, 0)])
def test_a_value_keeps_its_type(arm, value):
    read = arm.targets["lamp"].add_property("new", value=value).value
    assert (read, type(read)) == (value, type(value))


def test_arrays_and_structs_in_descs_come_back_as_they_were_given(arm):
    assert list(arm.targets["lamp"].add_property("long", value=range(9)).value) == list(range(9))
    matrix = np.arange(16).reshape(4, 4)
    matrix[3] = 0, 0, 0, 1
    assert_allclose(arm.add_target("fixed", matrix=matrix).matrix, matrix)
    assert arm.targets["hand"].matrix is None
    mask = arm.add_mask("soft", targets=["hand"], weights=[("root", 0.5)])
    mask.weights = mask.weights
    assert mask.targets == [arm.targets["hand"]]
    assert mask.weights == [reel.TargetWeight(arm.targets["root"], 0.5)]
    section = arm.sequences[0].tracks[0].sections[0]
    section.set(ease_out=0.5, blend="additive")
    assert (section.ease_out.duration, section.blend, section.end) == (0.5, "additive", math.inf)


def test_arrays_that_share_a_count_must_agree(arm):
    skin = arm.skins["skin"]
    assert_allclose(skin.inverse_binds[0, :3, 3], [0, -1, 0])
    with pytest.raises(reel.ArgumentError, match="inverse_binds has 1"):
        skin.joints = ["hand", "root"]
    with pytest.raises(reel.ArgumentError, match="joints has 1"):
        skin.inverse_binds = [np.eye(4)] * 2
    skin.set(joints=["hand", "root"], inverse_binds=None)
    assert len(skin.joints) == 2
    with pytest.raises(reel.ArgumentError, match="one row"):
        arm.sequences[0].tracks[1].sections[0].values.append([5, 6], [1])


def test_an_edit_is_one_step_with_a_label(arm):
    section = arm.sequences["reach"].tracks[1].sections[0]
    edits = []
    arm.listen(edits.append)
    with arm.edit("Trim"):
        section.trim(1, 4)
        right = section.split(2)
    assert (arm.undo_count, arm.undo_step(-1).label, right.start) == (1, "Trim", 2)
    assert reel.Edit("added", right) in edits[0] and len(edits) == 1
    assert_allclose(arm.sample("reach", "lamp/x", [0.5, 3]), [10, 75])
    arm.undo()
    assert_allclose(arm.sample("reach", "lamp/x", 0.5), 12.5)
    with pytest.raises(reel.StaleError):
        right.start
    arm.redo()
    assert right.start == 2


def test_an_exception_takes_back_only_its_own_block(arm):
    with arm.edit():
        arm.add_target("kept")
        with pytest.raises(ZeroDivisionError), arm.edit():
            arm.add_target("lost")
            1 / 0
    assert "kept" in arm.targets and "lost" not in arm.targets
    with pytest.raises(reel.Error) as raised, arm.edit():
        arm.targets["root"].parent = "hand"
    assert raised.value.status == "cycle"
    assert (arm.transaction_depth, arm.targets["root"].parent) == (0, None)


def test_lists_behave_as_sequences(arm):
    assert [target.name for target in arm.targets[::-1]] == ["lamp", "hand", "root"]
    assert arm.targets[-1] == arm.targets["lamp"] != reel.loads(ARM).targets["lamp"]
    assert repr(arm.nodes) == "[<Target 'root'>, <Target 'hand'>]"
    with pytest.raises(IndexError):
        arm.targets[3]
    with pytest.raises(LookupError, match='no sequence "Run"'):
        arm.sequences["Run"]
    for track in arm.sequences[0].tracks:
        track.remove()
    assert not arm.sequences[0].tracks


def test_mistakes_are_explained(arm, tmp_path):
    with pytest.raises(OSError, match="missing.glb.*No such file"):
        reel.load(tmp_path / "missing.glb")
    with pytest.raises(reel.FormatError, match="line 1"):
        reel.loads(b'{"reel": 1,')
    with pytest.raises(reel.Error, match="max_objects"):
        reel.loads(ARM, document={"max_objects": 2})
    with pytest.raises(reel.Error, match="hand"):
        arm.add_target("hand")
    with pytest.raises(TypeError, match="no field 'limit'"):
        reel.loads(ARM, limit=1)
    with pytest.raises(ValueError, match="not one of property, sequence"):
        arm.sequences[0].add_track(kind="sound")
    with pytest.raises(ValueError, match="null character"):
        arm.add_target("a\0b")
    with pytest.raises(TypeError, match="a Target is needed"):
        arm.add_target("child", parent=arm.sequences[0])
    with pytest.raises(reel.WrongTypeError):
        arm.sequences[0].tracks[1].sections[0].values.add_key(value=(1, 2, 3, 4))
    with pytest.raises(AttributeError):
        arm.sequences[0].durration = 1


def test_a_handle_is_good_only_in_its_own_document(arm):
    other = reel.Document()
    with pytest.raises(reel.ArgumentError, match="another document"):
        other.add_target("child", parent=arm.targets["root"])
    copy = other.copy_sequence("copy", arm, "reach")
    assert_allclose(other.sample(copy, "lamp/x", 1), 25)


def test_a_value_is_explained(arm):
    explanation = arm.explain("reach", "lamp/x", 1)
    (contributor,) = explanation.contributors
    assert (explanation.base, explanation.result, contributor.weight) == (10, 25, 1)
    assert contributor.path == [arm.sequences[0].tracks[1].sections[0]]


def test_a_bake_reports_and_can_be_cancelled():
    walker = reel.load(ROOT / "examples/data/walker.json")
    shares, warnings = [], []
    baked = reel.loads(walker.bake(sequence="walk", progress=shares.append,
                                   warnings=warnings.append))
    assert_allclose(baked.sample_world("walk", 0.5), walker.sample_world("walk", 0.5), atol=1e-5)
    assert shares and any("event" in warning for warning in warnings)
    with pytest.raises(reel.FileError):
        walker.bake(progress=lambda share: False)
