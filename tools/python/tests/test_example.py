"""The example, run against the package as pip installs it."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE.parents[1]


class ExampleTest(unittest.TestCase):
    def test_every_view_of_a_triangle_puts_its_pixels_on_one_plane(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        source = shutil.copytree(PACKAGE, folder / "source")  # pip builds in place
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--no-deps"]
        subprocess.run([*pip, "--target", folder / "site", source], check=True)
        self.assertTrue((folder / "site/rendercap/py.typed").exists())

        model = ROOT / "cmd/internal/compat/testdata/v1/triangle.gltf"
        example = [sys.executable, ROOT / "examples/python/views.py", model, folder / "out", "--views=8", "--size=64"]
        subprocess.run(example, check=True, env={**os.environ, "PYTHONPATH": str(folder / "site")})
        files, points = list((folder / "out").iterdir()), []
        self.assertEqual(len(files), 8)
        for file in files:
            with np.load(file) as view:
                rows, columns = np.nonzero(view["id"])
                seen = np.linalg.inv(view["intrinsics"]) @ [columns, rows, np.ones_like(rows)]
                seen *= view["depth"][rows, columns]
                points += list((np.linalg.inv(view["extrinsics"]) @ [*seen, np.ones_like(rows)])[:3].T)
        self.assertGreater(len(points), 100)
        extents = np.linalg.svd(points - np.mean(points, axis=0), compute_uv=False)
        self.assertLess(extents[2], 0.005 * extents[1])
