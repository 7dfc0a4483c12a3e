"""A frame's buffers and camera."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ._process import Answer
from ._ring import Slot

Scalar = TypeVar("Scalar", bound=np.generic)


class Frame:
    """One frame. Its buffers are read-only views of shared memory, top row first.

    They do not change while the frame, one of them or any view of one is alive.
    """

    def __init__(self, answer: Answer, slot: Slot) -> None:
        self.number: int = answer["frame"]
        self.time: float = answer["time"]  # seconds
        self.scene_hash: str = answer["scene_hash"]
        self._camera = answer["camera"]
        self._images = {image["buffer"]: image for image in answer["pixels"]}
        self._slot = slot

    def _pixels(self, name: str, scalar: type[Scalar]) -> NDArray[Scalar]:
        if name not in self._images:
            raise AttributeError(f"the frame has no {name}: add it to the Renderer's buffers, {list(self._images)}")
        image = self._images[name]
        data = np.asarray(self._slot)[image["offset"] : image["offset"] + image["bytes"]]
        return data.view(scalar).reshape(image["height"], image["width"], -1)

    @property
    def color(self) -> NDArray[np.uint8]:
        """(h, w, 4): sRGB with straight alpha."""
        return self._pixels("color", np.uint8)

    @property
    def hdr(self) -> NDArray[np.float16]:
        """(h, w, 4): linear RGBA, premultiplied."""
        return self._pixels("hdr", np.float16)

    @property
    def depth(self) -> NDArray[np.float32]:
        """(h, w): metres along the view axis."""
        return self._pixels("depth", np.float32)[..., 0]

    @property
    def id(self) -> NDArray[np.uint32]:
        """(h, w): the object's id, or 0."""
        return self._pixels("id", np.uint32)[..., 0]

    @property
    def normal(self) -> NDArray[np.float16]:
        """(h, w, 3): unit vectors in view space."""
        return self._pixels("normal", np.float16)[..., :3]

    @property
    def motion(self) -> NDArray[np.float32]:
        """(h, w, 2): x and y, in pixels."""
        return self._pixels("motion", np.float32)

    @property
    def albedo(self) -> NDArray[np.float16]:
        """(h, w, 3): the linear base colour."""
        return self._pixels("albedo", np.float16)[..., :3]

    @property
    def position(self) -> NDArray[np.float32]:
        """(h, w, 3): world space, metres."""
        return self._pixels("position", np.float32)[..., :3]

    @property
    def reference(self) -> NDArray[np.float32]:
        """(h * scale, w * scale, 3): linear RGB, the mean of many samples."""
        return self._pixels("reference", np.float32)

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """(3, 3): OpenCV's camera matrix, where the first pixel's centre is (0, 0)."""
        return np.array(self._camera["intrinsics"], np.float64)

    @property
    def view(self) -> NDArray[np.float64]:
        """(4, 4): from world space to view space, in metres: x right, y up, looking along -z."""
        return np.array(self._camera["view"], np.float64)

    @property
    def projection(self) -> NDArray[np.float64]:
        """(4, 4): from view space to clip space: y up, and z/w from 1 at the near plane to 0 at the far one."""
        return np.array(self._camera["projection"], np.float64)

    @property
    def jitter(self) -> NDArray[np.float64]:
        """(2,): how far TAA shifted this frame's samples, in pixels, x right and y down."""
        return np.array(self._camera["jitter"], np.float64)

    @property
    def orthographic(self) -> bool:
        """Whether `intrinsics` takes (x, y, 1), in metres, and not (x/z, y/z, 1)."""
        return bool(self._camera.get("orthographic"))
