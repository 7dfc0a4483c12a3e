#version 450
#define RELAYS
#include "common.glsl"
#include "deform.glsl"
#include "relay_mesh.glsl"

layout(location = IN_POSITION) in vec3 position; // object space, like normal and tangent
layout(location = IN_NORMAL) in vec3 normal;
layout(location = IN_TANGENT) in vec4 tangent;
layout(location = IN_UV0) in vec2 uv0;
layout(location = IN_UV1) in vec2 uv1;
layout(location = IN_COLOR) in vec4 color;
layout(location = IN_INSTANCE) in uvec4 instance; // object id, first joint word, first weight word
layout(location = IN_TRANSFORM) in vec4 row0;      // object space to scene space
layout(location = IN_TRANSFORM + 1) in vec4 row1;
layout(location = IN_TRANSFORM + 2) in vec4 row2;
layout(location = IN_PREVIOUS) in vec4 previousRow0;
layout(location = IN_PREVIOUS + 1) in vec4 previousRow1;
layout(location = IN_PREVIOUS + 2) in vec4 previousRow2;

layout(location = IN_POSITION) out vec3 vPosition; // scene space, like vNormal and vTangent
layout(location = IN_NORMAL) out vec3 vNormal;
layout(location = IN_TANGENT) out vec4 vTangent;
layout(location = IN_UV0) out vec2 vUV0;
layout(location = IN_UV1) out vec2 vUV1;
layout(location = IN_COLOR) out vec4 vColor;
layout(location = VARYING_ID) flat out uint vID;
layout(location = VARYING_CLIP) out vec3 vClip; // x, y, w; unjittered
layout(location = VARYING_PREVIOUS_CLIP) out vec3 vPreviousClip;
layout(location = VARYING_SCALE) flat out vec3 vScale; // metres to a unit of each of the object's axes

// A surface that is drawn twice must meet itself in the depth buffer.
invariant gl_Position;

#ifdef USER_CODE
#include "user/vertex.glsl"
#endif

void main() {
    Vertex v = Vertex(position, normal, tangent.xyz);
    Vertex previous = v;
    if (MORPHED) {
        v = morph(v, instance.z, 0u);
        previous = morph(previous, instance.z, 1u);
    }
    if (SKINNED) {
        v = transform(v, skin(instance.y, 0u));
        previous = transform(previous, skin(instance.y, 1u));
    }
    vec4 uvs = vec4(uv0, uv1), tint = color;
    if (MORPHS_SURFACE) morphSurface(uvs, tint, instance.z);
#ifdef USER_CODE
    vec4 previousUVs = uvs, previousTint = tint;
    previous = displace(previous, previousUVs, previousTint, frame.times.y);
    v = displace(v, uvs, tint, frame.times.x);
#endif
    v = transform(v, mat3x4(row0, row1, row2));
    previous = transform(previous, mat3x4(previousRow0, previousRow1, previousRow2));

    precise vec4 clip = frame.toClip * vec4(v.position, 1), previousClip = frame.previousToClip * vec4(previous.position, 1);
    precise vec4 shadowClip = caster.toClip * vec4(v.position, 1);
    gl_Position = CASTER ? shadowClip : clip + vec4(frame.jitter * clip.w, 0, 0);
    if (POINTS) gl_PointSize = 1.0;
    vPosition = v.position;
    vNormal = unit(MIRRORED ? -v.normal : v.normal, vec3(0));
    vTangent = vec4(unit(v.tangent, vec3(0)), MIRRORED ? -tangent.w : tangent.w);
    vUV0 = uvs.xy;
    vUV1 = uvs.zw;
    vColor = tint;
    vScale = sqrt(row0.xyz * row0.xyz + row1.xyz * row1.xyz + row2.xyz * row2.xyz);
    vID = instance.x;
    vClip = clip.xyw;
    vPreviousClip = previousClip.xyw;
    vConstants = readConstants();
    vHarmonics = readHarmonics();
}
