// What both functions of a material's shader are given.

float rc_param(int i) { return material.params[clamp(i, 0, MAX_PARAMS - 1) >> 2][i & 3]; }
#include "common.glsl"

struct rc_Surface {
    vec4 color;
    vec3 normal;
    vec3 emissive;
    float metallic, roughness, occlusion, specular, clearcoat, clearcoatRoughness, sheenRoughness, transmission, iridescence, anisotropy;
    vec3 sheen;
    bool unlit;
    vec3 position, toEye;
    vec2 uv, uv1;
    uint id;
};

struct rc_Vertex {
    vec3 position, normal;
    vec2 uv, uv1;
    vec4 color;
    uint id;
};

void surface(inout rc_Surface s);
void vertex(inout rc_Vertex v);

vec4 rc_texture(int i, vec2 uv) {
    if (i == 0 && SHADER0_MAP) return texture(shader0Map, uv);
    if (i == 1 && SHADER1_MAP) return texture(shader1Map, uv);
    if (i == 2 && SHADER2_MAP) return texture(shader2Map, uv);
    if (i == 3 && SHADER3_MAP) return texture(shader3Map, uv);
    return vec4(1);
}
