// Morphing and skinning. Each takes an age: 0 for this frame, 1 for the last.
// Positions are precise; see motionBetween.

// The frame's joints (three rows each) and morph weights.
layout(set = SET_FRAME, binding = BIND_POSES) readonly buffer Poses { float poses[]; };

// A mesh's influences (joints, then weights, for each set and vertex), then its
// targets (position, normal and tangent offsets, for each target and vertex), and
// with MORPHS_SURFACE their offsets to both sets of coordinates and to colour.
layout(set = SET_MESH, binding = 0) readonly buffer Mesh {
    Deformation mesh;
    vec4 meshData[];
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

// transform applies an affine transform given as rows. Normals take its
// cofactors, which need no inverse, but point inwards after a mirroring.
Vertex transform(Vertex v, mat3x4 rows) {
    vec3 a = rows[0].xyz, b = rows[1].xyz, c = rows[2].xyz;
    precise vec3 position = vec4(v.position, 1) * rows;
    return Vertex(position, v.normal * mat3(cross(b, c), cross(c, a), cross(a, b)), v.tangent * mat3(a, b, c));
}

Vertex morph(Vertex v, uint firstWeight, uint age) {
    for (uint t = 0u; t < mesh.targetCount; t++) {
        float weight = poses[firstWeight + age * mesh.targetCount + t];
        if (weight == 0.0) continue;
        uint at = 2u * mesh.setCount * mesh.vertexCount + 3u * (t * mesh.vertexCount + gl_VertexIndex);
        precise vec3 position = v.position + weight * meshData[at].xyz;
        v.position = position;
        v.normal += weight * meshData[at + 1u].xyz;
        v.tangent += weight * meshData[at + 2u].xyz;
    }
    return v;
}

void morphSurface(inout vec4 uvs, inout vec4 color, uint firstWeight) {
    for (uint t = 0u; t < mesh.targetCount; t++) {
        uint at = (2u * mesh.setCount + 3u * mesh.targetCount) * mesh.vertexCount + 2u * (t * mesh.vertexCount + gl_VertexIndex);
        uvs += poses[firstWeight + t] * meshData[at];
        color += poses[firstWeight + t] * meshData[at + 1u];
    }
    color = clamp(color, 0.0, 1.0);
}

vec4 poseRow(uint at) { return vec4(poses[at], poses[at + 1u], poses[at + 2u], poses[at + 3u]); }

mat3x4 skin(uint firstJoint, uint age) {
    precise mat3x4 sum = mat3x4(0);
    for (uint set = 0u; set < mesh.setCount; set++) {
        uint at = 2u * (set * mesh.vertexCount + gl_VertexIndex);
        vec4 joints = meshData[at], weights = meshData[at + 1u];
        for (int i = 0; i < 4; i++) {
            uint row = firstJoint + 12u * (age * mesh.jointCount + uint(joints[i]));
            sum += weights[i] * mat3x4(poseRow(row), poseRow(row + 4u), poseRow(row + 8u));
        }
    }
    return sum;
}
