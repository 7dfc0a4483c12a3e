#version 450
// The shaders of engine.c. One of VERTEX, FRAGMENT, DIM and COMPUTE is defined.

#ifdef COMPUTE
layout(local_size_x = 1) in;
void main() {}
#else
layout(push_constant) uniform Quad {
	vec4 box; // Left, top, width and height, as shares of the window.
	vec4 color;
} quad;
#endif

#ifdef VERTEX
const vec2 corners[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));
void main() { gl_Position = vec4((quad.box.xy + corners[gl_VertexIndex] * quad.box.zw) * 2 - 1, 0, 1); }
#endif

#ifdef FRAGMENT
layout(location = 0) out vec4 color;
void main() { color = quad.color; }
#endif

#ifdef DIM
layout(location = 0) out vec4 color;
void main() { color = vec4(quad.color.rgb * 0.2, quad.color.a); }
#endif
