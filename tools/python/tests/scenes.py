"""Scenes whose pixels can be worked out by hand."""

import numpy as np

import rendercap

CUBE = [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1, "name": "box"}]
WALL = [
    {"op": "mesh", "asset": 1, "shape": "quad"},
    {"op": "spawn", "id": 1, "mesh": 1, "scale": [1000, 1000, 1]},
]


def wall(test):
    """Returns a renderer whose every pixel's depth is the camera's z."""
    renderer = test.enterContext(rendercap.Renderer((16, 8), ["depth"]))
    renderer.apply(WALL)
    return renderer


def at(z):
    return {"eye": [0, 0, z]}


def frame_at(renderer, z):
    renderer.apply([{"op": "camera", **at(z)}])
    return renderer.frame()


def assert_depth(depth, z):
    np.testing.assert_allclose(depth, z, atol=0.1)
