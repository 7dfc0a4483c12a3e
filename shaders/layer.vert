#version 450
#include "common.glsl"
#include "layer.glsl"

// Two triangles over the layer's bounds.
void main() {
    vec2 corner = vec2(0x32 >> gl_VertexIndex & 1, 0x2c >> gl_VertexIndex & 1);
    vec2 ndc = mix(layer.bounds.xy, layer.bounds.zw, corner) / frame.size * 2.0 - 1.0;
    gl_Position = vec4(ndc.x, -ndc.y, 0, 1);
}
