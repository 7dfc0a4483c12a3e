#version 450
#include "screen.glsl"

layout(set = SET_DRAW, binding = INPUT_PREVIOUS_DEPTH) uniform sampler2D previousDepthImage;
layout(set = SET_DRAW, binding = INPUT_PREVIOUS_NORMAL) uniform sampler2D previousNormalImage;

layout(location = OUT_RESOLVED) out vec4 outResolved;
layout(location = OUT_TRACE) out vec4 outTrace; // see taa.frag

// As in export.frag, history is reprojected, and equals the present after a reset.
vec2 earlier(ivec2 pixel) { return vec2(pixel) + rc_motion(pixel); }
vec4 rc_history(ivec2 pixel) { return rc_reset() ? rc_color(pixel) : catmullRom(historyImage, earlier(pixel)); }
float rc_historyDepth(ivec2 pixel) { return fetch(previousDepthImage, ivec2(round(earlier(pixel)))).x; }
vec3 rc_historyNormal(ivec2 pixel) { return fetch(previousNormalImage, ivec2(round(earlier(pixel)))).xyz; }
vec2 rc_jitter() { return frame.jitter * frame.size * vec2(0.5, -0.5); }

vec4 resolve(ivec2 pixel);

void main() {
    rc_time = frame.times.x;
    outResolved = stored(resolve(ivec2(gl_FragCoord.xy)));
    outTrace = vec4(0, 0, 0, 1);
}
