#version 450
#include "common.glsl"
#include "display.glsl"
#include "present.glsl"

// Shows one of a frame's buffers. BARE means that the frame lacks it.

layout(set = SET_DRAW, binding = INPUT_IMAGE) uniform sampler2D image;
layout(set = SET_DRAW, binding = INPUT_TRACE) uniform sampler2D traceImage; // see taa.frag

vec3 shade(vec4 v, ivec2 at) {
    // By the exponent's bits, since a driver may assume that isnan is false.
    if (present.mark != 0u && any(equal(floatBitsToUint(v) & 0x7f800000u, uvec4(0x7f800000u)))) return vec3(1, 0, 1);
    if (VIEW == VIEW_COLOR) return v.rgb * v.a;
    if (VIEW == VIEW_HDR) return encodeSRGB(clamp(v.rgb, 0.0, 1.0));
    if (VIEW == VIEW_DEPTH) {
        vec2 range = log2(max(present.depths, 1e-20));
        float along = clamp((log2(max(v.x, 1e-20)) - range.x) / max(range.y - range.x, 1e-6), 0.0, 1.0);
        return vec3(v.x > 0.0 ? mix(1.0, 0.15, along) : 0.0);
    }
    if (VIEW == VIEW_NORMAL) return v.xyz == vec3(0) ? vec3(0) : v.xyz * 0.5 + 0.5;
    if (VIEW == VIEW_MOTION) {
        float speed = length(v.xy); // half bright at one pixel a frame
        // Red, green and blue lie a third of a turn apart, from +x towards +y.
        return clamp(v.xy * mat3x2(1, 0, -0.5, 0.866, -0.5, -0.866) + 0.5 * speed, 0.0, speed) / (speed + 1.0);
    }
    if (VIEW != VIEW_HISTORY) return v.rgb;
    // From red for no history, through green, to blue for 32 frames.
    float age = log2(max(texelFetch(traceImage, at, 0).w, 1.0)) / 5.0;
    return mix(vec3(1), hue(age * 0.6), 0.85) * mix(0.35, 1.0, dot(v.rgb, vec3(0.25, 0.5, 0.25)) * v.a);
}

void main() {
    ivec2 at;
    bool inside = locate(textureSize(image, 0), at);
    show(inside && !BARE ? shade(texelFetch(image, at, 0), at) : vec3(0));
}
