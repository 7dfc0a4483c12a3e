// Hands a vertex to a user's function.
#include "material.glsl"

// The user's file also has code for fragments, which is compiled here but never run.
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define discard {}
#define gl_FragCoord vec4(0)
#define gl_FrontFacing true
vec3 rc_shade(rc_Surface s) { return vec3(0); }

Vertex displace(Vertex v, inout vec4 uvs, inout vec4 tint, float time) {
    rc_Vertex u = rc_Vertex(v.position, FLAT ? vec3(0) : unit(v.normal, vec3(0)), NO_UV0 ? vec2(0) : uvs.xy, NO_UV1 ? vec2(0) : uvs.zw, VERTEX_COLOR ? tint : vec4(1), instance.x);
    rc_time = time;
    vertex(u);
    uvs = vec4(u.uv, u.uv1), tint = u.color;
    return Vertex(u.position, u.normal, v.tangent);
}
