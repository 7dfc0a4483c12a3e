#version 450
#include "common.glsl"
#include "display.glsl"

// Lays the scene over the background. Only the scene takes the tone curve.

layout(set = 1, binding = 0) uniform sampler2D sceneImage; // linear, premultiplied

layout(location = OUT_COLOR) out vec4 outColor;
layout(location = OUT_HDR) out vec4 outHDR;

vec4 over(vec4 front, vec4 back) { return front + (1.0 - front.a) * back; }

void main() {
    vec4 scene = min(texelFetch(sceneImage, ivec2(gl_FragCoord.xy), 0), HALF_MAX);
    vec4 toned = vec4(toneCurve(scene.rgb / max(scene.a, 1e-6)), 1) * scene.a;
    vec4 display = over(toned, frame.background);
    outColor = scene.a == 0.0 ? frame.displayBackground : vec4(encodeSRGB(display.rgb / display.a), display.a);
    outHDR = min(over(scene, frame.background), HALF_MAX);
}
