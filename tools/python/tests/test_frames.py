"""What frames, descriptions and errors hold."""

import pickle
import unittest

import numpy as np

import rendercap
from scenes import CUBE, WALL, assert_depth, at, wall


class FramesTest(unittest.TestCase):
    def test_depth_and_camera_put_each_pixel_on_the_cube(self):
        with rendercap.Renderer(size=(96, 64), buffers=["color", "depth", "id", "normal", "position"]) as r:
            r.apply([*CUBE, {"op": "camera", "eye": np.array([2, 1.5, 3]), "fov": np.float32(30)}])
            frame, box = r.frame(), r.describe().bounds
        self.assertEqual((frame.color.shape, frame.color.dtype), ((64, 96, 4), np.uint8))
        self.assertEqual(frame.depth.shape, (64, 96))
        rows, columns = np.nonzero(frame.id == 1)
        self.assertGreater(len(rows), 500)
        pixels = np.stack([columns, rows, np.ones_like(rows)])
        seen = np.linalg.inv(frame.intrinsics) @ pixels * frame.depth[rows, columns] * [[1], [-1], [-1]]
        seen = np.vstack([seen, np.ones_like(rows)])
        world = (np.linalg.inv(frame.view) @ seen)[:3]
        np.testing.assert_allclose(np.abs(world).max(axis=0), box.max[0], atol=2e-3)
        np.testing.assert_allclose(frame.position[rows, columns], world.T, atol=2e-3)
        normals = frame.normal[rows, columns] @ frame.view[:3, :3]
        np.testing.assert_allclose((world.T * normals).sum(axis=1), box.max[0], atol=5e-3)
        clip = frame.projection @ seen
        np.testing.assert_allclose((clip[0] / clip[3] + 1) * 48 - 0.5, columns, atol=0.01)
        np.testing.assert_allclose((1 - clip[1] / clip[3]) * 32 - 0.5, rows, atol=0.01)

    def test_colour_buffers(self):
        buffers = ["color", "hdr", "motion", "albedo", "reference"]
        with rendercap.Renderer((16, 8), buffers, reference_samples=2, reference_scale=2) as r:
            material = {"op": "material", "asset": 2, "color": [0.5, 0.25, 0], "unlit": True}
            r.apply([*WALL, material, {"op": "update", "id": 1, "material": 2}])
            frame = r.frame()
        np.testing.assert_allclose(frame.hdr, np.broadcast_to([0.5, 0.25, 0, 1], (8, 16, 4)), atol=1e-3)
        np.testing.assert_allclose(frame.reference, np.broadcast_to([0.5, 0.25, 0], (16, 32, 3)), atol=1e-3)
        np.testing.assert_allclose(frame.albedo, np.broadcast_to([0.5, 0.25, 0], (8, 16, 3)), atol=1e-3)
        np.testing.assert_array_equal(frame.motion, np.zeros((8, 16, 2)))
        with self.assertRaisesRegex(AttributeError, "no depth: add it"):
            _ = frame.depth

    def test_many_cameras_come_in_order_and_leave_the_scenes_own(self):
        r = wall(self)
        for z, frame in zip(range(1, 81), r.frames(map(at, range(1, 81))), strict=True):
            assert_depth(frame.depth, z)
        assert_depth(r.frame().depth, 5)
        self.assertEqual(list(r.frames([])), [])

    def test_frames_that_are_left_unread_answer_no_later_request(self):
        r = wall(self)
        for _ in range(5):
            next(r.frames(map(at, range(10, 90))))
            assert_depth(r.frame().depth, 5)

    def test_a_delta_among_frames_drawn_ahead_is_an_error(self):
        r = wall(self)
        with self.assertRaisesRegex(RuntimeError, "scene changed"):
            for _ in r.frames([{}, {}]):
                r.apply([{"op": "update", "id": 1, "position": [0, 0, 1]}])

    def test_a_larger_size(self):
        r = wall(self)
        small = r.frame()
        r.apply([{"op": "output", "size": [200, 100]}])
        self.assertEqual((small.depth.shape, r.frame().depth.shape), ((8, 16), (100, 200)))

    def test_describe(self):
        with rendercap.Renderer() as r:
            self.assertEqual(r.describe(), rendercap.Description(None, [], []))
            r.apply([*CUBE, {"op": "update", "id": 1, "position": [1, 2, 3]}])
            scene = r.describe()
        self.assertEqual(scene.objects, [rendercap.Object(id=1, name="box", parent=0, mesh=1)])
        np.testing.assert_allclose((scene.bounds.min + scene.bounds.max) / 2, [1, 2, 3])

    def test_what_is_refused_changes_nothing(self):
        r = wall(self)
        with self.assertRaises(rendercap.Rejected) as caught:
            r.apply([{"op": "camera", **at(9)}, {"op": "spawn", "id": 2, "mesh": 77}])
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.code, error.op), ("unknown_asset", 1))
        with self.assertRaises(ValueError):
            r.apply([{"op": "camera", **at(float("nan"))}])
        with self.assertRaises(rendercap.Error) as caught:
            list(r.frames([at(1), {"fov": -1}]))
        self.assertEqual(caught.exception.code, "bad_message")
        assert_depth(r.frame().depth, 5)

    def test_a_renderer_that_cannot_start_says_why(self):
        with self.assertRaisesRegex(rendercap.Error, "colour"):
            rendercap.Renderer(buffers=["colour"])
        with self.assertRaisesRegex(rendercap.Error, "cannot start no-such-program"):
            rendercap.Renderer(program="no-such-program")
