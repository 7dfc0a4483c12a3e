"""The `rendercap serve` process, and the matching of its answers to requests."""

import json
import os
import subprocess
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._errors import Error, Rejected

Answer = dict[str, Any]  # decoded JSON, which the other modules turn into real types

_ANSWERS = {"welcome", "ack", "reject", "error", "frame", "share", "describe"}
_EXIT_SECONDS = 10


@dataclass
class Request:
    """A message that was sent, and is owed answers or one error."""

    owed: int
    receive: Callable[[Answer], None]
    refused: Callable[[int], None] = field(default=lambda _: None)  # is told how many answers will not come
    error: Error | None = None


class Process:
    """A renderer. It exits when its input closes, which the kernel sees to however the interpreter ends."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, it outlives a Ctrl-C that the interpreter catches.
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
            )
        except OSError as cause:
            message = f"cannot start {command[0]}: {cause.strerror}; put rendercap on the PATH, or give program="
            raise Error("environment", message) from cause
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout
        self._unread = bytearray()
        self._requests: deque[Request] = deque()
        self._gone: str | None = None
        self._stop = weakref.finalize(self, _stop, self._child)

    def send(self, message: Mapping[str, object], request: Request) -> None:
        data = memoryview(json.dumps(message, default=_plain, allow_nan=False).encode() + b"\n")
        self.check()
        try:
            while data:
                data = data[self._input.write(data) :]
            self._requests.append(request)
        except BrokenPipeError:
            self.wait(Request(1, lambda _: None))  # reads on to the renderer's last words
        except BaseException:
            self.close("a message to the renderer was interrupted")
            raise

    def wait(self, request: Request, leave: int = 0) -> None:
        """Reads until the request is owed no more than `leave` answers."""
        while request.owed > leave:
            self._deliver(self._read())
        if request.error:
            raise request.error

    def ask(self, message: Mapping[str, object]) -> Answer:
        answers: list[Answer] = []
        request = Request(1, answers.append)
        self.send(message, request)
        self.wait(request)
        return answers[0]

    def check(self) -> None:
        if self._gone:
            raise Error("gone", self._gone)

    def close(self, reason: str) -> int:
        """Ends the process. The first call returns its exit status, and later ones 0."""
        self._gone = self._gone or reason
        return self._stop() or 0

    def disown(self) -> None:
        """Lets go in a forked child, whose copy of the input would keep the renderer alive."""
        self._gone = "the renderer belongs to the parent process; make a Renderer in each process"
        self._stop.detach()
        self._input.close()
        self._output.close()

    def _read(self) -> Answer:
        self.check()
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            self._unread += self._output.read(1 << 16)
            if len(self._unread) == searched:
                status = self.close("the renderer has exited")
                raise Error("gone", f"the renderer exited with status {status}; see its standard error")
        answer: Answer = json.loads(self._unread[:end])
        del self._unread[: end + 1]
        return answer

    def _deliver(self, answer: Answer) -> None:
        if answer["type"] not in _ANSWERS:
            return
        if answer.get("fatal"):
            self.close(answer["message"])
            raise Error(answer["code"], answer["message"])
        request = self._requests[0]
        if answer["type"] == "reject":
            request.error = Rejected(answer["code"], answer["message"], answer["op"])
        elif answer["type"] == "error":
            request.error = Error(answer["code"], answer["message"])
        if request.error:
            request.refused(request.owed)
            request.owed = 0
        else:
            request.receive(answer)
            request.owed -= 1
        if not request.owed:
            self._requests.popleft()


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent to the renderer")


def _stop(child: "subprocess.Popen[bytes]") -> int:
    try:
        child.communicate(timeout=_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.communicate()
    return child.returncode
