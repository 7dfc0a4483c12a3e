#include "gain.glsl"
vec4 post(ivec2 pixel) { return gain(rc_color(pixel) + 0.125 * rc_last(pixel)); }
