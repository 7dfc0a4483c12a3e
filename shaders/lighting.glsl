// How glTF layers its lobes: a dielectric over a diffuse or transmissive base, mixed with
// a metal, under sheen, under a clear coat. No layer returns more light than it takes.
#include "environment.glsl"
#include "lobes.glsl"
#include "transmission.glsl"

// Layers is what does not depend on the light.
struct Layers {
    float nv;
    vec3 dielectricFilm; // the Fresnel of each, under a thin film
    vec3 metalFilm;
    vec3 tint;
    float sheenAlbedo;
    float coat; // the share of light that the clear coat reflects
};

Layers layersOf(Surface s) {
    float nv = clamp(dot(s.normal, s.toEye), 1e-4, 1.0);
    return Layers(nv, filmFresnel(s.f0, s.film, material.iridescenceIor, nv), filmFresnel(s.base, s.film, material.iridescenceIor, nv), tint(s),
                  sheenAlbedo(s.sheenRoughness, nv), CLEARCOAT ? s.clearcoat * mix(0.04, 1.0, grazing(abs(dot(s.clearcoatNormal, s.toEye)))) : 0.0);
}

// fresnel is Schlick's for a weight, or the film's.
vec3 fresnel(Surface s, vec3 f0, vec3 film, float weight) {
    vec3 plain = mix(f0, vec3(1), weight);
    return IRIDESCENCE ? mix(plain, film, s.iridescence) : plain;
}

// reflected is the BSDF times the cosine.
vec3 reflected(Surface s, Layers k, vec3 toLight) {
    vec3 halfway = unit(toLight + s.toEye, s.normal);
    float facing = dot(s.normal, toLight), nl = max(facing, 0.0), nh = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float alpha = punctualAlpha(s.roughness), lobe = ggx(alpha, nl, k.nv, nh), weight = grazing(dot(s.toEye, halfway));
    if (ANISOTROPY) {
        mat2x3 t = mat2x3(s.grain, cross(s.normal, s.grain));
        lobe = stretchedGGX(vec2(mix(alpha, 1.0, s.anisotropy * s.anisotropy), alpha), vec3(toLight * t, nl), vec3(s.toEye * t, k.nv), vec3(halfway * t, nh));
    }
    vec3 dielectric = s.specular * fresnel(s, s.f0, k.dielectricFilm, weight), metal = fresnel(s, s.base, k.metalFilm, weight);
    vec3 base = s.base * (nl * (1.0 - brightest(dielectric)));
    if (TRANSMISSION) { // as if the light were mirrored to the eye's side
        vec3 across = unit(reflect(toLight, s.normal) + s.toEye, s.normal);
        float back = max(-facing, 0.0), passed = 1.0 - s.specular * brightest(fresnel(s, s.f0, k.dielectricFilm, grazing(dot(s.toEye, across))));
        base = mix(base, k.tint * (passed * back * ggx(punctualAlpha(transmittedRoughness(s)), back, k.nv, clamp(dot(s.normal, across), 0.0, 1.0))), s.transmission);
    }
    vec3 c = (1.0 - s.metallic) * base + mix(dielectric, metal, s.metallic) * (lobe * nl);
    if (SHEEN) c = s.sheen * charlie(s.sheenRoughness, nl, k.nv, nh) + c * (1.0 - brightest(s.sheen) * max(k.sheenAlbedo, sheenAlbedo(s.sheenRoughness, abs(facing))));
    if (CLEARCOAT) {
        vec3 cosines = clamp(s.clearcoatNormal * mat3(toLight, s.toEye, halfway), vec3(0, 1e-4, 0), vec3(1));
        c = mix(c, vec3(ggx(punctualAlpha(s.clearcoatRoughness), cosines.x, cosines.y, cosines.z) * cosines.x), k.coat);
    }
    return c / PI;
}

vec3 directional(Surface s, Layers k, Light light, vec3 color, vec3 toLight) {
    return color * reflected(s, k, toLight) * unblocked(light, s.facet, toLight);
}

vec3 punctual(Surface s, Layers k, Light light) {
    if (light.direction.w == 1.0) return directional(s, k, light, light.color.rgb, light.direction.xyz);
    vec3 offset = light.position.xyz - s.position;
    float square = max(dot(offset, offset), 1e-12), reach = square * light.position.w;
    vec3 toLight = offset * inversesqrt(square);
    float cone = clamp(dot(toLight, light.direction.xyz) * light.cone.x + light.cone.y, 0.0, 1.0);
    return light.color.rgb * reflected(s, k, toLight) * (cone * cone * max(1.0 - reach * reach, 0.0) / square) * unblocked(light, s.facet, toLight);
}

// Bounces is the share of an even light that a specular lobe returns.
struct Bounces {
    vec3 first;
    vec3 later; // by Fdez-Aguera's sum, which conserves energy
};

Bounces bounces(Surface s, vec3 f0, vec3 film, float scale, vec2 albedo) {
    vec3 first = scale * albedo.x * fresnel(s, f0, film, albedo.y), again = scale * (1.0 - albedo.x) * fresnel(s, min(f0, 1.0), film, 1.0 / 21.0);
    return Bounces(first, first * again / (1.0 - again));
}

// mirrored is the environment as a lobe about a normal sees it. A rough lobe leans towards the normal.
vec3 mirrored(vec3 normal, vec3 toEye, float roughness) {
    return environmentRadiance(normalize(mix(reflect(-toEye, normal), normal, 0.45 * roughness * roughness)), roughness);
}

// stretchedNormal bends a normal so that the environment smears along the grain.
vec3 stretchedNormal(Surface s) {
    vec3 across = cross(s.normal, s.grain);
    float kept = 1.0 - s.anisotropy * (1.0 - s.roughness);
    return unit(mix(s.toEye - across * dot(across, s.toEye), s.normal, kept * kept * kept * kept), s.normal);
}

// ambient is the split sum, and what shows through the surface, with the alpha that this leaves it.
// It mixes what the dielectric and the metal return, since neither is linear in its reflectance.
vec4 ambient(Surface s, Layers k) {
    vec2 albedo = lobeAlbedo(k.nv, s.roughness * s.roughness);
    Bounces dielectric = bounces(s, s.f0, k.dielectricFilm, s.specular, albedo), metal = bounces(s, s.base, k.metalFilm, 1.0, albedo);
    float entering = (1.0 - s.metallic) * (1.0 - brightest(dielectric.first + dielectric.later)), through = TRANSMISSION ? entering * s.transmission : 0.0;
    vec3 irradiance = environmentIrradiance(s.normal, harmonics.terms);
    vec3 c = mix(dielectric.first, metal.first, s.metallic) * mirrored(ANISOTROPY ? stretchedNormal(s) : s.normal, s.toEye, s.roughness) +
             (mix(dielectric.later, metal.later, s.metallic) + s.base * (entering - through)) * irradiance;
    if (SHEEN) {
        float uncovered = 1.0 - brightest(s.sheen) * k.sheenAlbedo;
        c = s.sheen * k.sheenAlbedo * irradiance + c * uncovered, through *= uncovered;
    }
    if (CLEARCOAT) c = mix(c, mirrored(s.clearcoatNormal, s.toEye, s.clearcoatRoughness), k.coat);
    c *= s.occlusion * constants.environment.z;
    if (!TRANSMISSION) return vec4(c, 1);
    vec3 passed = k.tint * (through * (1.0 - k.coat) * s.occlusion);
    vec4 back = behind(s);
    return vec4(c + passed * back.rgb, 1.0 - min(dot(passed, vec3(1.0 / 3.0)), 1.0) * (1.0 - back.a));
}

// shade gives the radiance towards the eye, and alpha.
vec4 shade(Surface s, vec3 emitted) {
    Layers k = layersOf(s);
    vec4 sum = ambient(s, k);
    sum.rgb += emitted * (1.0 - k.coat);
    if (SUN_ONLY) return sum + vec4(directional(s, k, frame.lights[0], constants.sunColor, constants.toSun), 0);
    for (uint i = 0u; i < frame.lightCount; i++) sum.rgb += punctual(s, k, frame.lights[i]);
    return sum;
}
