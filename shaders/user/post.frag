#version 450
#include "screen.glsl"

layout(location = 0) out vec4 outColor;

vec4 post(ivec2 pixel);

void main() {
    rc_time = frame.times.x;
    outColor = stored(post(ivec2(gl_FragCoord.xy)));
}
