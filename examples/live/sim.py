#!/usr/bin/env python3
"""Bounce a ball in another process's renderer. Arguments go to `rendercap serve`."""

import json
import subprocess
import sys
from typing import Any

serve = subprocess.Popen(["rendercap", "serve", *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
actions: dict[str, float] = {}


def ask(message: dict[str, object], answer: str) -> Any:
    global actions
    assert serve.stdin and serve.stdout
    serve.stdin.write(json.dumps(message).encode() + b"\n")
    serve.stdin.flush()
    for reply in map(json.loads, serve.stdout):
        if reply["type"] == answer:
            return reply
        if reply["type"] == "input":
            actions = reply["actions"]
        if reply["type"] in ("reject", "error"):
            sys.exit(reply["message"])
    sys.exit("the renderer is gone")


dt = 1 / ask({"type": "hello", "protocol": 1, "header": {"scenario": 1, "size": [320, 180]}}, "welcome")["fps"]
ops = [
    {"op": "camera", "eye": [0, 1.5, 6], "target": [0, 1.5, 0]},
    {"op": "mesh", "asset": 1, "shape": "sphere"},
    {"op": "material", "asset": 2, "color": [1, 0.3, 0.1]},
    {"op": "spawn", "id": 1, "mesh": 1, "material": 2},
]
ask({"ops": ops}, "ack")
x, y, vy = 0.0, 3.0, 0.0
for _ in range(90):
    vy = abs(vy) * 0.8 if y <= 0 else vy - 9.8 * dt
    x, y = x + 3 * actions.get("move_x", 0) * dt, max(0, y + vy * dt)
    ask({"ops": [{"op": "update", "id": 1, "position": [x, y, 0]}]}, "ack")
    frame = ask({"type": "frame", "capture": "-o" in sys.argv}, "frame")
print(f"frame {frame['frame']}: the ball is at {x:.2f}, {y:.2f}")
serve.communicate()
sys.exit(serve.returncode)
