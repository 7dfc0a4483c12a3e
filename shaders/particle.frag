#version 450
#include "common.glsl"
#include "glass.glsl"

layout(location = 0) in vec2 vCorner;
layout(location = 1) flat in vec4 vColor;
layout(location = 2) in vec3 vClip;
layout(location = 3) in vec3 vPreviousClip;

layout(location = OUT_COLOR) out vec4 outColor; // linear, premultiplied
layout(location = OUT_MOTION) out vec2 outMotion;
layout(location = OUT_ID) out uint outID;

void main() {
    float coverage = 1.0 - dot(vCorner, vCorner);
    if (coverage <= 0.0 || forOtherPart()) discard;
    outColor = vec4(min(vColor.rgb * frame.exposure, HALF_MAX), vColor.a) * coverage;
    outMotion = motionBetween(vClip, vPreviousClip, frame.size);
    outID = emitter.id;
}
