#version 450
#include "common.glsl"
#include "relay_screen.glsl"

// The motion of a background that is infinitely far: it follows the camera's
// turning and zooming, and not its position.

layout(location = OUT_MOTION) out vec2 outMotion;

void main() {
    vec2 ndc = (gl_FragCoord.xy / constants.size * 2.0 - 1.0) * vec2(1, -1) - constants.jitter;
    outMotion = motionBetween(vec3(ndc, 1), constants.skyToPrevious * vec3(ndc, 1), constants.size);
}
