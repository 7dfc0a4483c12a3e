#version 450
#include "common.glsl"
#include "deform.glsl"

layout(location = 0) in vec3 position; // object space, like normal and tangent
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color;
layout(location = 6) in uvec4 instance; // object id, first joint word, first weight word
layout(location = 7) in vec4 row0;      // object space to scene space
layout(location = 8) in vec4 row1;
layout(location = 9) in vec4 row2;
layout(location = 10) in vec4 previousRow0;
layout(location = 11) in vec4 previousRow1;
layout(location = 12) in vec4 previousRow2;

layout(location = 0) out vec3 vPosition; // scene space, like vNormal and vTangent
layout(location = 1) out vec3 vNormal;
layout(location = 2) out vec4 vTangent;
layout(location = 3) out vec2 vUV0;
layout(location = 4) out vec2 vUV1;
layout(location = 5) out vec4 vColor;
layout(location = 6) flat out uint vID;
layout(location = 7) out vec3 vClip; // x, y, w; unjittered
layout(location = 8) out vec3 vPreviousClip;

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
    v = transform(v, mat3x4(row0, row1, row2));
    previous = transform(previous, mat3x4(previousRow0, previousRow1, previousRow2));

    precise vec4 clip = frame.toClip * vec4(v.position, 1), previousClip = frame.previousToClip * vec4(previous.position, 1);
    gl_Position = clip + vec4(frame.jitter * clip.w, 0, 0);
    if (POINTS) gl_PointSize = 1.0;
    vPosition = v.position;
    vNormal = unit(MIRRORED ? -v.normal : v.normal, vec3(0));
    vTangent = vec4(unit(v.tangent, vec3(0)), MIRRORED ? -tangent.w : tangent.w);
    vUV0 = uv0;
    vUV1 = uv1;
    vColor = color;
    vID = instance.x;
    vClip = clip.xyw;
    vPreviousClip = previousClip.xyw;
}
