#!/usr/bin/env python3
"""Compare the rate at which Python receives colour, depth and id with `rendercap bench`'s rate to memory.

Both draw the same scene from the same camera, in turns. The ratio is the median of the rounds' ratios.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from itertools import repeat
from pathlib import Path

import numpy as np

import rendercap

BUFFERS = ["color", "depth", "id"]
WARM_UP = 64  # frames
RUNS = [((256, 256), 600), ((1920, 1080), 60)]  # sizes, and the frames to time at each

Ops = list[dict[str, object]]


def scene(model: Path | None, folder: Path) -> Ops:
    """Returns the ops of a model, which it copies to the folder, or else of a sphere, with a camera on it."""
    ops: Ops = [{"op": "mesh", "asset": 1, "shape": "sphere"}, {"op": "spawn", "id": 1, "mesh": 1}]
    if model:
        shutil.copy(model, folder)
        ops = [{"op": "model", "id": 1, "file": model.name}]
    with rendercap.Renderer(asset_root=folder) as r:
        r.apply(ops)
        bounds = r.describe().bounds
    if bounds is None:
        raise SystemExit(f"{model} has no visible mesh")
    centre, radius = (bounds.min + bounds.max) / 2, float(np.linalg.norm(bounds.max - bounds.min)) / 2
    eye = centre + radius * np.array([0, 0.75, 2.07])
    camera = {"op": "camera", "eye": eye.tolist(), "target": centre.tolist(), "near": radius, "far": 4 * radius}
    return [*ops, camera]


def bench_rate(ops: Ops, folder: Path, size: tuple[int, int], frames: int) -> float:
    header = {"scenario": 1, "size": size, "buffers": BUFFERS, "frames": WARM_UP + frames}
    scenario = folder / "scenario.json"
    scenario.write_text(json.dumps(header) + json.dumps({"ops": ops}))
    command = ["rendercap", "bench", str(scenario), "--json", "--detail=false", f"--warmup={WARM_UP}"]
    return float(json.loads(subprocess.check_output(command))["fps"])


def python_rate(ops: Ops, folder: Path, size: tuple[int, int], frames: int) -> float:
    with rendercap.Renderer(size, BUFFERS, asset_root=folder) as r:
        r.apply(ops)

        def seconds(count: int) -> float:
            start = time.perf_counter()
            for frame in r.frames(repeat({}, count)):
                _ = frame.color[-1, -1], frame.depth[-1, -1], frame.id[-1, -1]
            return time.perf_counter() - start

        seconds(WARM_UP)
        return frames / seconds(frames)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?", help="a .glb file; by default, a sphere")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ops = scene(args.model, folder)
        print("| Size | `bench`, fps | Python, fps | Ratio | Least and most |\n|---|---|---|---|---|")
        for size, frames in RUNS:
            run = (ops, folder, size, frames)
            rounds = [(bench_rate(*run), python_rate(*run)) for _ in range(args.rounds)]
            bench, python = np.median(rounds, axis=0)
            ratios = [p / b for b, p in rounds]
            spread = f"{statistics.median(ratios):.2f} | {min(ratios):.2f}, {max(ratios):.2f}"
            print(f"| {size[0]}x{size[1]} | {bench:.1f} | {python:.1f} | {spread} |", flush=True)


if __name__ == "__main__":
    main()
