#version 450
#define RELAYS
#include "common.glsl"
#include "relay_layer.glsl"

// Two triangles over the layer's bounds.
void main() {
    vec2 ndc = mix(layer.bounds.xy, layer.bounds.zw, quadCorner(gl_VertexIndex)) / frame.size * 2.0 - 1.0;
    gl_Position = vec4(ndc.x, -ndc.y, 0, 1);
    constants = readConstants();
}
