#version 450
#include "common.glsl"
#include "display.glsl"
#include "lighting.glsl"

layout(location = IN_POSITION) in vec3 vPosition;
layout(location = IN_NORMAL) in vec3 vNormal;
layout(location = IN_TANGENT) in vec4 vTangent;
layout(location = IN_UV0) in vec2 vUV0;
layout(location = IN_UV1) in vec2 vUV1;
layout(location = IN_COLOR) in vec4 vColor;
layout(location = VARYING_ID) flat in uint vID;
layout(location = VARYING_CLIP) in vec3 vClip;
layout(location = VARYING_PREVIOUS_CLIP) in vec3 vPreviousClip;

layout(location = OUT_COLOR) out vec4 outColor; // display colour if DIRECT, else as outHDR
layout(location = OUT_HDR) out vec4 outHDR;     // linear, premultiplied
layout(location = OUT_DEPTH) out float outDepth;
layout(location = OUT_NORMAL) out vec4 outNormal;
layout(location = OUT_MOTION) out vec2 outMotion;
layout(location = OUT_ID) out uint outID;

vec2 uvOf(int map) {
    vec4 sets = vec4(NO_UV0 ? vec2(0) : vUV0, NO_UV1 ? vec2(0) : vUV1);
    if (!UV_TRANSFORMS) return sets.xy;
    return vec2(dot(material.maps[map].u, sets), dot(material.maps[map].v, sets)) + material.maps[map].offset.xy;
}

// bend applies the normal map to the normal of the front face.
vec3 bend(vec3 normal) {
    vec2 uv = uvOf(MAP_NORMAL);
    vec3 tangent, bitangent;
    if (TANGENTS) {
        tangent = unit(vTangent.xyz, vec3(0));
        bitangent = cross(normal, tangent) * vTangent.w;
    } else {
        // The directions in which u grows and v shrinks, since the map's green is up.
        vec3 dx = dFdx(vPosition), dy = dFdy(vPosition);
        vec2 tx = dFdx(uv), ty = dFdy(uv);
        float side = sign(tx.x * ty.y - ty.x * tx.y);
        tangent = side * (ty.y * dx - tx.y * dy);
        bitangent = side * (ty.x * dx - tx.x * dy);
        tangent = unit(tangent - normal * dot(normal, tangent), vec3(0));
        bitangent = unit(bitangent - normal * dot(normal, bitangent), vec3(0));
    }
    vec3 m = texture(normalMap, uv).xyz * 2.0 - 1.0;
    return unit((tangent * m.x + bitangent * m.y) * material.normalScale + normal * m.z, normal);
}

vec3 shadingNormal(vec3 toEye) {
    float side = SURFACE && !CULL_BACK && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 normal = !FLAT ? vNormal : SURFACE ? side * cross(unit(dFdy(vPosition), toEye), unit(dFdx(vPosition), toEye)) : toEye;
    normal = unit(normal, side * toEye);
    return side * (NORMAL_MAP && SURFACE ? bend(normal) : normal);
}

vec3 lit(vec3 base, vec3 normal, vec3 toEye) {
    vec3 orm = METALLIC_ROUGHNESS_MAP ? texture(metallicRoughnessMap, uvOf(MAP_METALLIC_ROUGHNESS)).rgb : vec3(1);
    float occlusion = !OCCLUSION_MAP ? 1.0 : mix(1.0, SHARED_ORM ? orm.r : texture(occlusionMap, uvOf(MAP_OCCLUSION)).r, material.occlusionStrength);
    return shade(Surface(vPosition, normal, toEye, base, material.metallic * orm.b, material.roughness * orm.g, occlusion));
}

// emitted is 0 for an unlit material. Lines and points that are unlit for want of normals still glow.
vec3 emitted() { return EMISSIVE_MAP ? material.emissive * texture(emissiveMap, uvOf(MAP_EMISSIVE)).rgb : material.emissive; }

void main() {
    vec4 base = material.color;
    if (VERTEX_COLOR) base *= vColor;
    if (COLOR_MAP) base *= texture(colorMap, uvOf(MAP_COLOR));

    vec3 toEye = normalize((frame.toEye * vec3(gl_FragCoord.xy, 1)).xyz);
    vec3 normal = shadingNormal(toEye);
    vec3 light = toHalf(frame.exposure * (emitted() + (UNLIT ? base.rgb : lit(base.rgb, normal, toEye))));
    if (ALPHA_TEST && base.a < material.cutoff) discard;

    vec4 hdr = vec4(light, 1) * (BLEND ? clamp(base.a, 0.0, 1.0) : 1.0);
    outColor = FLOOR ? vec4(1) : DIRECT ? vec4(encodeSRGB(toneCurve(light)), 1) : hdr;
    outHDR = hdr;
    outDepth = dot(vPosition, frame.forward.xyz);
    outNormal = vec4(mat3(frame.toView) * normal, 0);
    outMotion = motionBetween(vClip, vPreviousClip);
    outID = vID;
}
