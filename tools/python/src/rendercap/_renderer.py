"""The renderer, as its user sees it."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from types import TracebackType
from typing import Self

from ._description import Description, read_description
from ._errors import Error
from ._frame import Frame
from ._process import Process, Request
from ._ring import MAX_SLOTS, Ring, Slot

# A request for many cameras has as many as fit in _BATCH_BYTES, within these bounds.
# The device idles between requests, so fewer are slower; more take more memory.
_BATCH_BYTES = 128 << 20
_MIN_BATCH, _MAX_BATCH = 2, 16
_GROWTH_BYTES = 1 << 30  # the most room that a new ring has for frames that are kept
_SPARE_SLOTS = 2  # a loop's variable holds one frame while it asks for the next


class Renderer:
    """A `rendercap serve` process with a scene, which starts empty.

    `size` is (width, height) in pixels, and `buffers` names what each frame has. Ops can name only the files under
    `asset_root`. The buffer `reference` is the mean of `reference_samples`, and `reference_scale` times as wide and
    as tall as the others. `flags` are more of the command's flags.
    """

    def __init__(
        self,
        size: tuple[int, int] = (256, 256),
        buffers: Sequence[str] = ("color",),
        *,
        asset_root: str | os.PathLike[str] | None = None,
        reference_samples: int = 64,
        reference_scale: int = 1,
        flags: Sequence[str] = (),
        program: str | os.PathLike[str] = "rendercap",
    ) -> None:
        if isinstance(buffers, str) or not buffers:
            raise ValueError(f"buffers is {buffers!r}; want a list of one name or more")
        self._buffers = list(dict.fromkeys(buffers))
        command = [os.fspath(program), "serve", "--validation=off"]
        if asset_root is not None:
            command.append(f"--asset-root={os.fspath(asset_root)}")
        if "reference" in buffers:
            command += [f"--reference={reference_samples}", f"--reference-scale={reference_scale}"]
        drawn = [name for name in self._buffers if name != "reference"] or ["color"]

        self._lock = threading.RLock()
        self._ring: Ring | None = None
        self._ring_is_spent = False
        self._version = 0
        self._process = Process([*command, *flags])
        _renderers.add(self)
        try:
            header = {"scenario": 1, "size": size, "buffers": drawn}
            self._process.ask({"type": "hello", "protocol": 1, "header": header})
        except BaseException:
            self._process.close("the renderer did not start")
            raise

    def apply(self, ops: Iterable[Mapping[str, object]]) -> None:
        """Applies a delta whole, or raises Rejected and changes nothing."""
        ops = list(ops)
        with self._lock:
            self._ring_is_spent |= any(isinstance(op, Mapping) and op.get("op") == "output" for op in ops)
            self._version = self._process.ask({"ops": ops})["version"]

    def describe(self) -> Description:
        """Returns the scene's bounds, objects and clips."""
        with self._lock:
            return read_description(self._process.ask({"type": "describe"}))

    def frame(self) -> Frame:
        """Draws the next frame from the scene's camera."""
        return next(self._request([]))

    def frames(self, cameras: Iterable[Mapping[str, object]]) -> Iterator[Frame]:
        """Yields a frame for each camera, which has the keys of the `camera` op.

        It reads cameras and draws ahead of the caller, so the scene must not change until the last frame.
        """
        cameras, version = iter(cameras), self._version
        drawing: Iterator[Frame] = iter(())
        while True:
            batch = list(islice(cameras, self._batch_size()))
            ahead = self._request(batch) if batch else None
            for frame in drawing:
                if self._version != version:
                    raise RuntimeError("the scene changed during frames(), which draws ahead; use frame()")
                yield frame
            if ahead is None:
                return
            drawing = ahead

    def close(self) -> None:
        """Ends the renderer, and raises Error if it failed. Frames stay valid."""
        with self._lock:
            status = self._process.close("the renderer is closed")
            self._replace_ring(None)
        if status:
            raise Error("gone", f"the renderer exited with status {status}; see its standard error")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with suppress(*([Error] if error else [])):  # the first failure is the one to tell of
            self.close()

    def _batch_size(self) -> int:
        fit = _BATCH_BYTES // self._ring.slot_bytes if self._ring else 0
        return min(max(fit, _MIN_BATCH), _MAX_BATCH)

    def _request(self, cameras: Sequence[Mapping[str, object]]) -> Iterator[Frame]:
        """Asks now for a frame from each camera, or one from the scene's, and returns them as they come."""
        count = len(cameras) or 1
        message: dict[str, object] = {"type": "frame", "pixels": self._buffers, "shared": True}
        if cameras:
            message["cameras"] = cameras
        arrived: deque[Frame] = deque()
        with self._lock:
            ring = self._ring_with_room(count)

            def refused(owed: int) -> None:
                ring.taken -= owed

            request = Request(count, lambda answer: arrived.append(Frame(answer, Slot(ring, answer["slot"]))), refused)
            self._process.send(message, request)
            ring.taken += count

        def collect() -> Iterator[Frame]:
            for leave in reversed(range(count)):
                with self._lock:
                    self._process.wait(request, leave)
                yield arrived.popleft()

        return collect()

    def _ring_with_room(self, count: int) -> Ring:
        """Returns a ring with that many free slots, so that the renderer never waits for a frame that the user keeps.

        A ring that is too full is left to those who hold its frames.
        """
        self._process.check()
        extra = 0
        if self._ring and not self._ring_is_spent:
            with suppress(ConnectionError):  # the request for a new ring then finds out why
                self._ring.release()
                if self._ring.taken + count <= self._ring.slots:
                    return self._ring
                extra = min(self._ring.taken, max(count, _GROWTH_BYTES // self._ring.slot_bytes))
        self._ring_is_spent = True
        ring = Ring(self._process.ask({"type": "share", "slots": min(extra + count + _SPARE_SLOTS, MAX_SLOTS)}))
        self._replace_ring(ring)
        return ring

    def _replace_ring(self, ring: Ring | None) -> None:
        if self._ring:
            self._ring.close()
        self._ring, self._ring_is_spent = ring, False


_renderers: weakref.WeakSet[Renderer] = weakref.WeakSet()


def _before_fork() -> None:
    # The child inherits frames, and cannot say when it drops them.
    for renderer in list(_renderers):
        renderer._ring_is_spent = True


def _in_child() -> None:
    for renderer in list(_renderers):
        renderer._lock = threading.RLock()
        renderer._process.disown()
        renderer._replace_ring(None)


os.register_at_fork(before=_before_fork, after_in_child=_in_child)
