"""What a scene holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._process import Answer


@dataclass(frozen=True, eq=False)
class Bounds:
    """A box in world space, in metres."""

    min: NDArray[np.float64]
    max: NDArray[np.float64]


@dataclass(frozen=True)
class Object:
    """An object. `id` is what the id buffer holds; no `parent` is 0, and no `mesh` is None."""

    id: int
    name: str
    parent: int
    mesh: int | None


@dataclass(frozen=True)
class Clip:
    """An animation. `duration` is in seconds."""

    asset: int
    name: str
    duration: float
    playing: bool


@dataclass(frozen=True)
class Description:
    """A scene. `bounds` holds its visible meshes, and is None without any."""

    bounds: Bounds | None
    objects: list[Object]
    clips: list[Clip]


def read_description(answer: Answer) -> Description:
    box = answer["bounds"]
    return Description(
        Bounds(np.array(box["min"], np.float64), np.array(box["max"], np.float64)) if box else None,
        [Object(o["id"], o["name"], o["parent"], o["mesh"]) for o in answer["objects"]],
        [Clip(c["asset"], c["name"], c["duration"], c["playing"]) for c in answer["clips"]],
    )
