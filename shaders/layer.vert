#version 450
#define RELAYS
#include "common.glsl"
#include "areas.glsl"
#include "relay_layer.glsl"

void main() {
    gl_Position = vec4(areaCorner(layer.bounds), 0, 1);
    constants = readConstants();
}
