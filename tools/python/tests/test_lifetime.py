"""How long arrays, descriptors and the renderer last."""

import os
import signal
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import rendercap
from scenes import WALL, assert_depth, at, frame_at, wall


def rings():
    return Path("/proc/self/maps").read_text().count("/memfd:")


def runs(pid):
    try:
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class ArraysTest(unittest.TestCase):
    def test_an_array_is_a_read_only_view_of_shared_memory(self):
        depth = wall(self).frame().depth
        for line in Path("/proc/self/maps").read_text().splitlines():
            start, end = (int(address, 16) for address in line.split()[0].split("-"))
            if start <= depth.ctypes.data < end:
                break
        self.assertIn("/memfd:", line)
        with self.assertRaises(ValueError):
            depth.flags.writeable = True

    def test_views_outlast_later_frames_and_close(self):
        r = wall(self)
        views = [lambda d: d, lambda d: d[2:, ::3].T, memoryview, lambda d: np.frombuffer(d, np.float32)]
        kept = {}
        for z in range(1, 41):
            kept[z] = views[z % len(views)](frame_at(r, z).depth)
            frame_at(r, 99)
        r.close()
        for z, view in kept.items():
            assert_depth(np.asarray(view), z)
        with self.assertRaisesRegex(rendercap.Error, "closed"):
            r.frame()

    def test_more_frames_than_the_largest_ring_can_be_kept(self):
        distances = [1 + n % 97 for n in range(600)]
        for z, frame in zip(distances, list(wall(self).frames(map(at, distances))), strict=True):
            assert_depth(frame.depth, z)

    def test_slots_are_used_again_and_nothing_leaks(self):
        descriptors, mapped = len(os.listdir("/proc/self/fd")), rings()
        with rendercap.Renderer((16, 8), ["depth"]) as r:
            self.assertLessEqual(len({r.frame().depth.ctypes.data for _ in range(50)}), 3)
            self.assertLess(len({frame.depth.ctypes.data for frame in r.frames([{}] * 300)}), 150)
        self.assertEqual((len(os.listdir("/proc/self/fd")), rings()), (descriptors, mapped))

    def test_threads_get_their_own_frames(self):
        r = wall(self)
        with ThreadPoolExecutor(4) as pool:
            for z, frames in enumerate(pool.map(lambda z: list(r.frames([at(z)] * 20)), range(1, 5)), 1):
                assert_depth([frame.depth for frame in frames], z)

    def test_a_forked_child_keeps_what_its_parent_drops(self):
        r = wall(self)
        depth = frame_at(r, 3).depth
        wait, wake = os.pipe()
        if (child := os.fork()) == 0:
            os.close(wake)
            os.read(wait, 1)
            os._exit(0 if np.allclose(depth, 3, atol=0.1) else 1)
        try:
            del depth
            for _ in range(10):
                frame_at(r, 7)
        finally:
            os.close(wake)
            os.close(wait)
        self.assertEqual(os.waitpid(child, 0)[1], 0)


# The forked child outlives the interpreter, until its input closes.
INTERPRETER = """
import os, sys, rendercap
r = rendercap.Renderer((16, 8))
frames = r.frames([{}] * 100)
held = next(frames)
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(r._process._child.pid, flush=True)
sys.stdin.read()
"""


class ProcessTest(unittest.TestCase):
    def test_the_renderer_dies_with_a_killed_interpreter(self):
        command = [sys.executable, "-c", INTERPRETER]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
            renderer, deadline = int(python.stdout.readline()), time.monotonic() + 60
            self.assertTrue(runs(renderer))
            python.kill()
            while runs(renderer):
                self.assertLess(time.monotonic(), deadline, "the renderer still runs")
                time.sleep(0.01)

    def test_a_renderer_that_is_dropped_exits(self):
        renderer = rendercap.Renderer((16, 8))
        child, frame = renderer._process._child, renderer.frame()
        del renderer
        self.assertEqual((child.poll(), frame.color[0, 0, 3]), (0, 255))

    def test_a_killed_renderer_is_an_error(self):
        with rendercap.Renderer((16, 8), ["depth"]) as r:
            r.apply(WALL)
            kept = frame_at(r, 3)
            frame_at(r, 4)
            r._process._child.kill()
            r._process._child.wait()
            with self.assertRaisesRegex(rendercap.Error, f"status {-signal.SIGKILL}"):
                r.frame()
        assert_depth(kept.depth, 3)
