// The light that comes from all around: a studio in closed form, so that it
// needs no texture and no work at start-up. Directions are in world space.

const vec3 KEY_BOX = vec3(0.48, 0.64, 0.6), RIM_BOX = vec3(-0.8, 0.36, -0.48), FILL_BOX = vec3(-0.6, 0.0, 0.8);

// softBox is a spherical Gaussian of fixed power. Spreads add under blurring.
float softBox(vec3 direction, vec3 axis, float spread) {
    float sharpness = 1.0 / spread;
    return sharpness * exp(sharpness * (dot(direction, axis) - 1.0));
}

// environmentRadiance is blurred for a GGX lobe; alpha is roughness squared.
vec3 environmentRadiance(vec3 direction, float alpha) {
    float blur = 2.0 * alpha * alpha / (1.0 + 2.0 * alpha);
    float sky = smoothstep(-1.0, 1.0, direction.y / (0.06 + 1.6 * alpha));
    return vec3(mix(0.14, 0.5, sky) + 0.14 * softBox(direction, KEY_BOX, 0.03 + blur) +
                0.14 * softBox(direction, RIM_BOX, 0.04 + blur) + 0.09 * softBox(direction, FILL_BOX, 0.06 + blur));
}

// environmentIrradiance is over pi: the first two bands of the same studio.
vec3 environmentIrradiance(vec3 normal) {
    return vec3(0.505 + dot(normal, vec3(0, 0.18, 0) + 0.14 * (KEY_BOX + RIM_BOX) + 0.09 * FILL_BOX));
}
