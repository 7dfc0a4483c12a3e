// What one batch of draws reads.

layout(set = 0, binding = 1) uniform Batch {
    vec4 color;
    vec3 emissive;
    float cutoff;
    float metallic;
    float roughness;
    float normalScale;
    float occlusionStrength;
    // A map's coordinate is dot(uvRow, vec4(uv0, uv1)) + uvOffset, two rows a map.
    vec4 uvRows[10];
    vec4 uvOffsets[3];
} batch;
