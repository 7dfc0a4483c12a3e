// glTF's metallic-roughness model. Vectors have unit length, in scene space.
#include "environment.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 toEye;
    vec3 base;
    float metallic;
    float roughness;
    float occlusion;
};

const float DIELECTRIC_F0 = 0.04;

// reflected is the BRDF times the cosine: GGX with height-correlated Smith
// visibility and Schlick's Fresnel. Only the dielectric's Fresnel dims its Lambert base.
vec3 reflected(Surface s, vec3 toLight) {
    vec3 halfway = unit(toLight + s.toEye, s.normal);
    float nl = max(dot(s.normal, toLight), 0.0), nv = max(dot(s.normal, s.toEye), 1e-4);
    float nh = clamp(dot(s.normal, halfway), 0.0, 1.0);
    // Below this roughness the highlight of a light that has no size falls between pixels.
    float roughness = max(s.roughness, 0.04), alpha = roughness * roughness, a2 = alpha * alpha;
    float d = (1.0 - nh * nh) + nh * nh * a2;
    float shadowing = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float grazing = clamp(1.0 - dot(s.toEye, halfway), 0.0, 1.0), g2 = grazing * grazing, schlick = g2 * g2 * grazing;
    vec3 fresnel = mix(mix(vec3(DIELECTRIC_F0), s.base, s.metallic), vec3(1), schlick);
    float diffuse = (1.0 - s.metallic) * (1.0 - DIELECTRIC_F0) * (1.0 - schlick);
    return (s.base * diffuse + fresnel * (0.5 * a2 / (d * d * shadowing))) * (nl / PI);
}

vec3 punctual(Surface s, Light light) {
    if (light.direction.w == 1.0) return light.color.rgb * reflected(s, light.direction.xyz);
    vec3 offset = light.position.xyz - s.position;
    float square = max(dot(offset, offset), 1e-12), reach = square * light.position.w;
    vec3 toLight = offset * inversesqrt(square);
    float cone = clamp(dot(toLight, light.direction.xyz) * light.cone.x + light.cone.y, 0.0, 1.0);
    return light.color.rgb * reflected(s, toLight) * (cone * cone * max(1.0 - reach * reach, 0.0) / square);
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

// Bounces is the share of an even light that a specular lobe returns.
struct Bounces {
    vec3 first;
    vec3 later; // by Fdez-Aguera's sum, which conserves energy
};

Bounces bounces(vec3 f0, vec2 albedo) {
    vec3 first = albedo.x * mix(f0, vec3(1), albedo.y), again = (1.0 - albedo.x) * mix(min(f0, 1.0), vec3(1), 1.0 / 21.0);
    return Bounces(first, first * again / (1.0 - again));
}

// ambient is the split sum. It mixes what the dielectric and the metal return, since
// neither is linear in its reflectance.
vec3 ambient(Surface s) {
    float alpha = s.roughness * s.roughness;
    vec2 albedo = lobeAlbedo(clamp(dot(s.normal, s.toEye), 1e-4, 1.0), alpha);
    Bounces dielectric = bounces(vec3(DIELECTRIC_F0), albedo), metal = bounces(s.base, albedo);
    vec3 mirrored = mix(dielectric.first, metal.first, s.metallic);
    vec3 scattered = mix(dielectric.later + s.base * (1.0 - dielectric.first - dielectric.later), metal.later, s.metallic);
    vec3 mirror = normalize(mix(reflect(-s.toEye, s.normal), s.normal, 0.45 * alpha));
    return s.occlusion * frame.environment.z * (mirrored * environmentRadiance(mirror, s.roughness) + scattered * environmentIrradiance(s.normal));
}

// shade gives the radiance towards the eye.
vec3 shade(Surface s) {
    vec3 sum = ambient(s);
    if (SUN_ONLY) return sum + frame.lights[0].color.rgb * reflected(s, frame.lights[0].direction.xyz);
    for (uint i = 0u; i < frame.lightCount; i++) sum += punctual(s, frame.lights[i]);
    return sum;
}
