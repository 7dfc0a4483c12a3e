#version 450
#include "common.glsl"
#include "relay_screen.glsl"
#include "fetch.glsl"

// Takes the picture that glass shows: the scene so far, over all that lies behind it.

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage;
layout(set = SET_DRAW, binding = INPUT_BACKDROP) uniform sampler2D backdropImage;

layout(location = 0) out vec4 outBehind; // linear, premultiplied

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 back = BACKDROP ? over(fetch(backdropImage, here), constants.background) : constants.background;
    outBehind = min(over(min(fetch(sceneImage, here), HALF_MAX), back), HALF_MAX);
}
