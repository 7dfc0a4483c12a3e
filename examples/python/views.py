#!/usr/bin/env python3
"""Make a dataset of random views of a glTF model: one .npz file for each view."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import rendercap

FOV = 45  # degrees


def cameras(bounds: rendercap.Bounds, count: int, seed: int) -> Iterator[dict[str, object]]:
    """Yields cameras that see the whole box, from any side."""
    random = np.random.default_rng(seed)
    centre, radius = (bounds.min + bounds.max) / 2, np.linalg.norm(bounds.max - bounds.min) / 2
    for _ in range(count):
        direction = random.normal(size=3)
        distance = radius / np.sin(np.radians(FOV / 2)) * random.uniform(1, 1.3)
        eye = centre + direction / np.linalg.norm(direction) * distance
        yield {"eye": eye, "target": centre, "fov": FOV, "near": distance - 1.1 * radius, "far": distance + 2 * radius}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path, help="where to write; it must not exist")
    parser.add_argument("--views", type=int, default=32)
    parser.add_argument("--size", type=int, default=256, help="width and height, in pixels")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    with rendercap.Renderer((args.size, args.size), ["color", "depth", "id"], asset_root=args.model.parent) as r:
        r.apply([{"op": "model", "id": 1, "file": args.model.name}, {"op": "clock", "rate": 0}])
        bounds = r.describe().bounds
        if bounds is None:
            parser.error(f"{args.model} has no visible mesh")
        args.folder.mkdir(parents=True)
        for number, frame in enumerate(r.frames(cameras(bounds, args.views, args.seed))):
            np.savez_compressed(
                args.folder / f"{number:06}.npz",
                color=frame.color,
                depth=frame.depth,
                id=frame.id,
                intrinsics=frame.intrinsics,
                extrinsics=np.diag([1, -1, -1, 1]) @ frame.view,  # from the world to OpenCV's axes
            )
    print(f"wrote {args.views} views to {args.folder}")


if __name__ == "__main__":
    try:
        main()
    except (rendercap.Error, OSError) as error:
        raise SystemExit(error) from error
