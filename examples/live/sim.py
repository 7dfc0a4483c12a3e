#!/usr/bin/env python3
"""Bounce a ball in another process's renderer. Arguments go to `rendercap serve`."""
import json, subprocess, sys

serve = subprocess.Popen(["rendercap", "serve", *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
actions = {}

def ask(message, answer):
    global actions
    print(json.dumps(message), file=serve.stdin, flush=True)
    for reply in map(json.loads, serve.stdout):
        if reply["type"] == answer: return reply
        if reply["type"] == "input": actions = reply["actions"]
        if reply["type"] in ("reject", "error"): sys.exit(reply["message"])
    sys.exit("the renderer is gone")

dt = 1 / ask({"type": "hello", "protocol": 1, "header": {"scenario": 1, "size": [320, 180]}}, "welcome")["fps"]
ask({"ops": [{"op": "camera", "eye": [0, 1.5, 6], "target": [0, 1.5, 0]},
             {"op": "mesh", "asset": 1, "shape": "sphere"},
             {"op": "material", "asset": 2, "color": [1, 0.3, 0.1]},
             {"op": "spawn", "id": 1, "mesh": 1, "material": 2}]}, "ack")
x, y, vy = 0, 3, 0
for _ in range(90):
    vy = abs(vy) * 0.8 if y <= 0 else vy - 9.8 * dt
    x, y = x + 3 * actions.get("move_x", 0) * dt, max(0, y + vy * dt)
    ask({"ops": [{"op": "update", "id": 1, "position": [x, y, 0]}]}, "ack")
    frame = ask({"type": "frame", "capture": "-o" in sys.argv}, "frame")
print(f"frame {frame['frame']}: the ball is at {x:.2f}, {y:.2f}")
serve.stdin.close()
sys.exit(serve.wait())
