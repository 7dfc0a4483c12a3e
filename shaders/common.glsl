// What every shader shares. layout.go describes the blocks, bits and locations.
#include "layout.glsl"

const bool SURFACE = !LINES && !POINTS;

const float PI = 3.14159265;
const float HALF_MAX = 65504.0;

const vec4 MARK = vec4(1, 0, 1, 1);

bool marked(vec4 c) { return MARKS && any(equal(floatBitsToUint(c) & 0x7f800000u, uvec4(0x7f800000u))); }

// unit normalises v, and gives fallback for a vector that has no direction.
vec3 unit(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-36 && square < 1e36 ? v * inversesqrt(square) : fallback;
}

// over stacks premultiplied colours.
vec4 over(vec4 front, vec4 back) { return front + (1.0 - front.a) * back; }

// quadCorner gives the six vertices of the unit square.
vec2 quadCorner(int vertex) { return vec2(0x32 >> vertex & 1, 0x2c >> vertex & 1); }

// motionBetween gives pixels, x right and y down, between two clip (x, y, w) of a frame of some size.
// It is exactly 0 for equal ones only if no compiler fuses one division with the
// subtraction, and so all that leads to the two is precise.
vec2 motionBetween(vec3 current, vec3 previous, vec2 size) {
    // A point that was behind the eye has no place on screen: send it far off.
    precise vec2 ndc = previous.xy / max(previous.z, 1e-12) - current.xy / current.z;
    return clamp(ndc, -6.0, 6.0) * size * vec2(0.5, -0.5);
}
