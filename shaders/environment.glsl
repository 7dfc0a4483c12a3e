// The light that comes from all around: a prefiltered map, or a studio in closed
// form, which needs no texture and no work at start-up.

layout(set = SET_FRAME, binding = BIND_ENVIRONMENT) uniform sampler2D environmentMap; // a mip level for each fifth of roughness

const vec3 KEY_BOX = vec3(0.48, 0.64, 0.6), RIM_BOX = vec3(-0.8, 0.36, -0.48), FILL_BOX = vec3(-0.6, 0.0, 0.8);

// softBox is a spherical Gaussian of fixed power. Spreads add under blurring.
float softBox(vec3 direction, vec3 axis, float spread) {
    float sharpness = 1.0 / spread;
    // exp(x) as the 64th power of a quadratic: within 0.0001, and far cheaper in software.
    float x = max(sharpness * (dot(direction, axis) - 1.0) / 64.0, -0.25), e = 1.0 + x * (1.0 + 0.5 * x);
    e *= e, e *= e, e *= e, e *= e, e *= e, e *= e;
    return sharpness * e;
}

// toEnvironment takes a direction from world space to the environment's.
vec3 toEnvironment(vec3 d) {
    vec2 turn = constants.environment.xy;
    return vec3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}

// panoramaUV takes a unit direction in the environment's space.
vec2 panoramaUV(vec3 d) { return vec2(0.5 + atan(d.x, 1e-9 - d.z) / (2.0 * PI), acos(clamp(d.y, -1.0, 1.0)) / PI); }

// environmentRadiance is blurred for a GGX lobe.
vec3 environmentRadiance(vec3 direction, float roughness) {
    direction = toEnvironment(direction);
    if (ENVIRONMENT_MAP) return textureLod(environmentMap, panoramaUV(direction), 5.0 * roughness).rgb;
    float alpha = roughness * roughness;
    float blur = 2.0 * alpha * alpha / (1.0 + 2.0 * alpha);
    float sky = smoothstep(-1.0, 1.0, direction.y / (0.06 + 1.6 * alpha));
    return vec3(mix(0.14, 0.5, sky) + 0.14 * softBox(direction, KEY_BOX, 0.03 + blur) +
                0.14 * softBox(direction, RIM_BOX, 0.04 + blur) + 0.09 * softBox(direction, FILL_BOX, 0.06 + blur));
}

// environmentIrradiance is over pi, from spherical harmonics: two bands of the studio.
vec3 environmentIrradiance(vec3 normal, vec3 terms[9]) {
    vec3 n = toEnvironment(normal);
    if (ENVIRONMENT_MAP) {
        vec3 sum = terms[0] + terms[1] * n.y + terms[2] * n.z + terms[3] * n.x +
                   terms[4] * (n.x * n.y) + terms[5] * (n.y * n.z) + terms[6] * (3.0 * n.z * n.z - 1.0) +
                   terms[7] * (n.x * n.z) + terms[8] * (n.x * n.x - n.y * n.y);
        return max(sum, 0.0);
    }
    return vec3(0.505 + dot(n, vec3(0, 0.18, 0) + 0.14 * (KEY_BOX + RIM_BOX) + 0.09 * FILL_BOX));
}
