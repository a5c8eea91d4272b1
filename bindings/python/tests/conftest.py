import json
from pathlib import Path

import pytest

import reel

ROOT = Path(__file__).parents[3]


def line(start, end, seconds):
    return [{"keys": [{"time": 0, "value": start}, {"time": seconds, "value": end}]}]


# The root moves one unit along x in a second, and the lamp's x rises by 25.
ARM = json.dumps({
    "reel": 1,
    "targets": [
        {"name": "root", "properties": {"translation": [0, 0, 0]}},
        {"name": "hand", "parent": "root", "properties": {"translation": [0, 1, 0]}},
        {"name": "lamp", "properties": {"x": 10, "label": "off"}},
    ],
    "skins": [{"name": "skin", "joints": ["hand"],
               "inverse_binds": [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]]}],
    "sequences": [{"name": "reach", "duration": 4, "tracks": [
        {"target": "root", "property": "translation", "sections": line([0, 0, 0], [4, 0, 0], 4)},
        {"target": "lamp", "property": "x", "sections": line(0, 100, 4)},
        {"target": "lamp", "property": "label", "sections": line("dim", "bright", 2)},
        {"events": [{"time": 1, "name": "a"}, {"time": 3, "name": "b"}]},
    ]}],
}).encode()


@pytest.fixture
def arm():
    return reel.loads(ARM)


@pytest.fixture
def heard():
    return []


@pytest.fixture
def animator(heard):
    return reel.Animator(heard.append)


@pytest.fixture
def rig(animator, arm):
    return animator.create_rig(arm)


@pytest.fixture
def step(animator):
    def advance_and_flush(seconds):
        animator.advance(seconds)
        animator.flush()

    return advance_and_flush
