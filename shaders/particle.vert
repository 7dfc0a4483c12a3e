#version 450
#include "common.glsl"

layout(location = IN_PLACE) in vec4 place; // scene space, and the diameter in metres
layout(location = IN_PREVIOUS_PLACE) in vec4 previousPlace;
layout(location = IN_TINT) in vec4 color;

layout(location = 0) out vec2 vCorner; // the disc is the unit circle
layout(location = 1) flat out vec4 vColor;
layout(location = 2) out vec3 vClip; // x, y, w; unjittered
layout(location = 3) out vec3 vPreviousClip;

void main() {
    vec2 corner = quadCorner(gl_VertexIndex) - 0.5;
    precise vec4 clip = frame.toClip * vec4(place.xyz, 1) + vec4(corner * place.w * emitter.spread, 0, 0);
    precise vec4 previousClip = frame.previousToClip * vec4(previousPlace.xyz, 1) + vec4(corner * previousPlace.w * emitter.previousSpread, 0, 0);
    gl_Position = clip + vec4(frame.jitter * clip.w, 0, 0);
    vCorner = 2.0 * corner;
    vColor = color;
    vClip = clip.xyw;
    vPreviousClip = previousClip.xyw;
}
