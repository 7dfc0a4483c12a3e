#version 450
#define RELAYS
#include "common.glsl"
#include "areas.glsl"
#include "relay_screen.glsl"

void main() {
    gl_Position = vec4(areaCorner(vec4(0, 0, frame.size)), BARE ? 0.75 : 0.5, 1);
    constants = readConstants();
}
