#version 450
// The shaders of engine.c. One of VERTEX, FRAGMENT, DIM and COMPUTE is defined.

#ifdef COMPUTE
layout(local_size_x = 1) in;
void main() {}
#endif

#ifdef VERTEX
layout(push_constant) uniform Quad {
	vec4 box; // Left, top, width and height, as shares of the window.
	vec4 color;
} quad;
layout(location = 0) flat out vec4 tint; // Lavapipe 26 gives the box to a fragment shader that reads the colour alone.
const vec2 corners[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));
void main() {
	gl_Position = vec4((quad.box.xy + corners[gl_VertexIndex] * quad.box.zw) * 2 - 1, 0, 1);
	tint = quad.color;
}
#endif

#ifdef FRAGMENT
layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 color;
void main() { color = tint; }
#endif

#ifdef DIM
layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 color;
void main() { color = vec4(tint.rgb * 0.2, tint.a); }
#endif
