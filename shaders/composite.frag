#version 450
#include "common.glsl"
#include "relay_screen.glsl"
#include "fetch.glsl"
#include "display.glsl"
#include "composite.glsl"

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage;
layout(set = SET_DRAW, binding = INPUT_BACKDROP) uniform sampler2D backdropImage;
layout(set = SET_DRAW, binding = INPUT_OVERLAY) uniform sampler2D overlayImage;
layout(set = SET_DRAW, binding = INPUT_POST) uniform sampler2D postImage;

vec4 here(sampler2D image) { return min(fetch(image, ivec2(gl_FragCoord.xy)), HALF_MAX); }

void main() {
    composite(BARE ? vec4(0) : here(sceneImage), BACKDROP ? here(backdropImage) : vec4(0), OVERLAY ? here(overlayImage) : vec4(0), POST ? here(postImage) : vec4(0));
}
