// What a post-process and a resolve are both given.
#include "../common.glsl"
#include "../display.glsl"
#include "../history.glsl"

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage;
layout(set = SET_DRAW, binding = INPUT_DEPTH) uniform sampler2D depthImage;
layout(set = SET_DRAW, binding = INPUT_NORMAL) uniform sampler2D normalImage;
layout(set = SET_DRAW, binding = INPUT_MOTION) uniform sampler2D motionImage;
layout(set = SET_DRAW, binding = INPUT_HISTORY) uniform sampler2D historyImage;
layout(set = SET_DRAW, binding = INPUT_IMAGE) uniform usampler2D idImage;

float rc_param(int i) { return effect.params[clamp(i, 0, MAX_PARAMS - 1) >> 2][i & 3]; }
#include "common.glsl"

bool rc_reset() { return frame.history == HISTORY_NONE; }
vec4 rc_color(ivec2 pixel) { return finite(fetch(sceneImage, pixel)); }
float rc_depth(ivec2 pixel) { return fetch(depthImage, pixel).x; }
vec3 rc_normal(ivec2 pixel) { return fetch(normalImage, pixel).xyz; }
vec2 rc_motion(ivec2 pixel) { return fetch(motionImage, pixel).xy; }
uint rc_id(ivec2 pixel) { return texelFetch(idImage, clamp(pixel, ivec2(0), rc_size() - 1), 0).x; }
vec4 rc_last(ivec2 pixel) { return rc_reset() ? vec4(0) : fetch(historyImage, pixel); }

// stored makes a user's colour one that a target can hold.
vec4 stored(vec4 c) { return marked(c) ? MARK : vec4(toHalf(c.rgb), toHalf(vec3(min(c.a, 1.0))).x); }
