#version 450
#include "common.glsl"
#include "relay_screen.glsl"
#include "history.glsl"

// Writes an adapter.Temporal.

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage; // linear, premultiplied
layout(set = SET_DRAW, binding = INPUT_DEPTH) uniform sampler2D depthImage;
layout(set = SET_DRAW, binding = INPUT_MOTION) uniform sampler2D motionImage;
layout(set = SET_DRAW, binding = INPUT_HISTORY) uniform sampler2D historyImage;
layout(set = SET_DRAW, binding = INPUT_NORMAL) uniform sampler2D normalImage;
layout(set = SET_DRAW, binding = INPUT_PREVIOUS_DEPTH) uniform sampler2D previousDepthImage;
layout(set = SET_DRAW, binding = INPUT_PREVIOUS_NORMAL) uniform sampler2D previousNormalImage;
layout(set = SET_DRAW, binding = INPUT_BACKDROP) uniform sampler2D backdropImage;
layout(set = SET_DRAW, binding = INPUT_COVER) uniform sampler2D coverImage;
layout(set = SET_DRAW, binding = INPUT_PREVIOUS_COVER) uniform sampler2D previousCoverImage;

layout(location = EXPORT_COLOR) out vec4 outColor;
layout(location = EXPORT_HISTORY_COLOR) out vec4 outHistoryColor;
layout(location = EXPORT_NORMAL) out vec4 outNormal;
layout(location = EXPORT_HISTORY_NORMAL) out vec4 outHistoryNormal;
layout(location = EXPORT_GEOMETRY) out vec4 outGeometry;

float normalised(float depth, vec2 planes) { return depth > 0.0 ? clamp((depth - planes.x) / (planes.y - planes.x), 0.0, 1.0) : 1.0; }

vec4 orSky(vec4 normal) { return vec4(unit(normal.xyz, vec3(0, 0, 1)), 0); }

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec2 motion = fetch(motionImage, here).xy, before = vec2(here) + motion;
    ivec2 nearest = ivec2(round(before));
    if (BARE && any(bvec2(covers(coverImage, here), covers(previousCoverImage, nearest)))) discard;
    vec4 behind = BACKDROP ? over(fetch(backdropImage, here), constants.background) : constants.background;
    vec4 current = finite(fetchScene(sceneImage, here));
    outColor = finite(over(current, behind));
    outHistoryColor = finite(over(constants.history == HISTORY_NONE ? current : catmullRom(historyImage, before), behind));

    // The nearest pixel, since a mean of two surfaces lies on neither.
    outNormal = orSky(fetchScene(normalImage, here));
    outHistoryNormal = orSky(fetchScene(previousNormalImage, nearest));
    outGeometry = vec4(motion, normalised(fetchScene(depthImage, here).x, constants.planes),
                       normalised(fetchScene(previousDepthImage, nearest).x, constants.planes));
}
