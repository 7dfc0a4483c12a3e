#version 450
#define RELAYS
#include "common.glsl"
#include "relay_screen.glsl"

// One triangle that covers the screen.
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, BARE ? 0.75 : 0.5, 1);
    constants = readConstants();
}
