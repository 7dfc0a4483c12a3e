#version 450
#include "common.glsl"

// Empties the tiles that will be read, which spares clearing the whole target.

layout(location = OUT_COLOR) out vec4 outColor;

void main() { outColor = vec4(0); }
