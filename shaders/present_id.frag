#version 450
#include "common.glsl"
#include "present.glsl"

// Shows each object in a colour of its own.

layout(set = SET_DRAW, binding = INPUT_IMAGE) uniform usampler2D image;

void main() {
    ivec2 at;
    bool inside = locate(textureSize(image, 0), at);
    uint id = texelFetch(image, at, 0).x;
    // Multiples of irrational numbers put neighbouring ids far apart.
    vec2 spread = vec2(id * uvec2(2654435769u, 1779033703u) >> 16) / 65536.0;
    show(inside && id != 0u ? mix(vec3(1), hue(spread.x), 0.75) * mix(0.55, 1.0, spread.y) : vec3(0));
}
