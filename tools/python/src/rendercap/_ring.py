"""The ring of slots that the renderer draws into, and who holds each."""

import mmap
import os
import socket
import weakref
from collections import deque

import numpy as np

from ._errors import Error
from ._process import Answer

MAX_SLOTS = 256


class Ring:
    """A mapped ring. The mapping lasts until the ring and all its slots are garbage."""

    def __init__(self, answer: Answer) -> None:
        self.slots: int = answer["slots"]
        self.slot_bytes: int = answer["slot_bytes"]
        self.taken = 0  # slots that are held, or promised to a request
        self.dropped: deque[int] = deque()  # no longer held, but not yet released
        self._socket = socket.socket(socket.AF_UNIX)
        weakref.finalize(self, self._socket.close)
        try:
            self._socket.connect(answer["socket"])
            _, descriptors, _, _ = socket.recv_fds(self._socket, 1, 1)
            if not descriptors:
                raise Error("environment", "the shared memory's descriptor did not arrive; are too many files open?")
            try:
                self.memory = np.frombuffer(mmap.mmap(descriptors[0], answer["bytes"], prot=mmap.PROT_READ), np.uint8)
            finally:
                os.close(descriptors[0])
        except BaseException:
            self._socket.close()
            raise

    def release(self) -> None:
        """Gives the dropped slots back to the renderer."""
        if slots := bytes(self.dropped.popleft() for _ in range(len(self.dropped))):
            self._socket.sendall(slots, socket.MSG_NOSIGNAL)
            self.taken -= len(slots)

    def close(self) -> None:
        """Ends the ring: the renderer never writes to it again."""
        self._socket.close()


class Slot:
    """A claim on one slot. Every array made from it keeps it alive, through numpy's chain of bases."""

    def __init__(self, ring: Ring, number: int) -> None:
        self._ring = ring
        self._number = number

    @property
    def __array_interface__(self) -> object:
        return self._ring.memory.__array_interface__

    def __del__(self) -> None:
        # This runs on any thread, and in forked children, so it must not use the socket.
        self._ring.dropped.append(self._number)
