// The terms that glTF's materials are made of. Each n, v, l and h is the normal,
// or the direction to the eye, to the light or halfway; nv is the cosine between two.

float brightest(vec3 c) { return max(c.r, max(c.g, c.b)); }

// grazing is the weight of Schlick's Fresnel.
float grazing(float cosine) {
    float g = clamp(1.0 - cosine, 0.0, 1.0), g2 = g * g;
    return g2 * g2 * g;
}

// punctualAlpha has a floor, below which the highlight of a light that has no size falls between pixels.
float punctualAlpha(float roughness) {
    roughness = max(roughness, 0.04);
    return roughness * roughness;
}

// ggx is pi times the GGX distribution and its height-correlated Smith visibility.
float ggx(float alpha, float nl, float nv, float nh) {
    float a2 = alpha * alpha, d = (1.0 - nh * nh) + nh * nh * a2;
    float shadowing = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    return 0.5 * a2 / (d * d * shadowing);
}

// stretchedGGX is ggx with an alpha for each of x and y. The directions have the normal as z.
float stretchedGGX(vec2 alpha, vec3 l, vec3 v, vec3 h) {
    vec3 slope = vec3(h.xy / alpha, h.z);
    float d = dot(slope, slope), shadowing = l.z * length(vec3(alpha * v.xy, v.z)) + v.z * length(vec3(alpha * l.xy, l.z));
    return 0.5 / max(alpha.x * alpha.y * d * d * shadowing, 1e-20);
}

// lobeAlbedo integrates the specular lobe over the hemisphere. x is the light that one
// bounce returns if Fresnel is 1, and y the mean over it of Schlick's (1 - cos)^5.
// Both are fits to the integrals: x within 0.012, and x * y within 0.004 where nv > 0.1.
vec2 lobeAlbedo(float nv, float alpha) {
    float t = alpha / (alpha + nv), g = 1.0 - nv, g2 = g * g;
    float lost = t * (0.048 * alpha + nv * (alpha * (2.7849 - 0.5212 * alpha * alpha) - 0.4121) +
                      t * (1.8415 + 0.5278 * nv + t * (1.7947 * t - 3.6504 - 4.0925 * nv * nv)));
    float schlick = g2 * (g2 * g * (nv + alpha * (0.9265 - 0.4996 * nv)) + alpha * (0.2921 * nv + alpha * (0.3451 * nv - 0.2359))) /
                    (nv + alpha * (0.9645 - 0.6345 * nv + alpha * (14.9648 - 14.138 * nv)));
    return clamp(vec2(1.0 - lost, schlick), 0.0, 1.0);
}

// Below this roughness, sheen is a rim that falls between pixels.
const float SHEEN_FLOOR = 0.1;

// sheenMasking is Estevez and Kulla's fit of the fibres' lambda.
float sheenMasking(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec2 x = vec2(max(min(cosine, 1.0 - cosine), 1e-6), 0.5);
    vec2 fit = mix(21.5473, 25.3245, smoothness) / (1.0 + mix(3.82987, 3.32435, smoothness) * pow(x, vec2(mix(0.19823, 0.16801, smoothness)))) +
               mix(-1.9776, -1.27393, smoothness) * x + mix(-4.32054, -4.85967, smoothness);
    return exp(cosine < 0.5 ? fit.x : 2.0 * fit.y - fit.x);
}

// charlie is pi times the sheen lobe, times nl.
float charlie(float roughness, float nl, float nv, float nh) {
    roughness = max(roughness, SHEEN_FLOOR);
    float alpha = roughness * roughness, d = (1.0 + 0.5 / alpha) * pow(max(1.0 - nh * nh, 1e-8), 0.5 / alpha);
    return d * nl / max((1.0 + sheenMasking(nv, alpha) + sheenMasking(nl, alpha)) * 4.0 * nv * nl, 1.0);
}

// sheenAlbedo is a fit, within 0.03, of the sheen lobe's integral over the hemisphere.
float sheenAlbedo(float r, float nv) {
    r = max(r, SHEEN_FLOOR);
    float s = sqrt(max(nv, 0.03));
    return min(exp(0.9416 + r * (r * (7.2629 - 3.3094 * r) - 4.6976) + s * (r * (2.1455 - 1.5169 * r) - 2.8082 + s * (2.4295 - 1.2311 * s)) +
                   s / r * (0.2407 - s * (1.2401 + 0.083 * s * s / r))), 1.0);
}

// fringes is the colour of one order of interference: the Fourier transform of the
// eye's response, fitted by Belcour and Barla with four Gaussians. The path is in nanometres.
vec3 fringes(float path, vec3 shift) {
    const vec4 weight = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.747e-14) / 1.0685e-7;
    const vec4 centre = vec4(1.681e6, 1.7953e6, 2.2084e6, 2.2399e6), variance = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 toRGB = mat3(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
    float phase = 2e-9 * PI * path;
    vec4 waves = weight * sqrt(2.0 * PI * variance) * cos(centre * phase + shift.xyzx) * exp(-variance * phase * phase);
    return toRGB * vec3(waves.x + waves.w, waves.yz);
}

// filmFresnel is the reflectance of a thin film, of some nanometres, on a base of reflectance f0.
vec3 filmFresnel(vec3 f0, float thickness, float ior, float nv) {
    float cosine = sqrt(max(1.0 - (1.0 - nv * nv) / (ior * ior), 0.0)); // within the film
    float amplitude = (ior - 1.0) / (ior + 1.0), top = mix(amplitude * amplitude, 1.0, grazing(nv));
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), baseIOR = (1.0 + root) / (1.0 - root), below = (baseIOR - ior) / (baseIOR + ior);
    vec3 bottom = mix(below * below, vec3(1), grazing(cosine));
    vec3 shift = PI * (1.0 + vec3(lessThan(baseIOR, vec3(ior))));
    vec3 trip = clamp(top * bottom, 1e-5, 0.9999), escaped = (1.0 - top) * (1.0 - top) * bottom / (1.0 - trip);
    vec3 first = 2.0 * (escaped - (1.0 - top)) * sqrt(trip);
    float path = 2.0 * ior * thickness * cosine;
    return clamp(top + escaped + first * (fringes(path, shift) + sqrt(trip) * fringes(2.0 * path, 2.0 * shift)), 0.0, 1.0);
}
