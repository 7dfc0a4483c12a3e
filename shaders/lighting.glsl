// glTF's metallic-roughness model. Vectors have unit length, in scene space.
#include "environment.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 toEye;
    vec3 diffuse;
    vec3 f0;
    float roughness;
    float occlusion;
};

// reflected is the BRDF times the cosine: GGX with height-correlated Smith
// visibility and Schlick's Fresnel, over Lambert.
vec3 reflected(Surface s, vec3 toLight) {
    vec3 halfway = unit(toLight + s.toEye, s.normal);
    float nl = max(dot(s.normal, toLight), 0.0), nv = max(dot(s.normal, s.toEye), 1e-4);
    float nh = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float alpha = s.roughness * s.roughness, a2 = alpha * alpha;
    float d = (1.0 - nh * nh) + nh * nh * a2;
    float shadowing = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float grazing = clamp(1.0 - dot(s.toEye, halfway), 0.0, 1.0), g2 = grazing * grazing;
    vec3 fresnel = mix(s.f0, vec3(1), g2 * g2 * grazing);
    return mix(s.diffuse, vec3(0.5 * a2 / (d * d * shadowing)), fresnel) * (nl / PI);
}

vec3 punctual(Surface s, Light light) {
    if (light.direction.w == 1.0) return light.color.rgb * reflected(s, light.direction.xyz);
    vec3 offset = light.position.xyz - s.position;
    float square = max(dot(offset, offset), 1e-12), reach = square * light.position.w;
    vec3 toLight = offset * inversesqrt(square);
    float cone = clamp(dot(toLight, light.direction.xyz) * light.cone.x + light.cone.y, 0.0, 1.0);
    return light.color.rgb * reflected(s, toLight) * (cone * cone * max(1.0 - reach * reach, 0.0) / square);
}

// ambient is the split sum, with Karis's fit of its BRDF term and
// Fdez-Aguera's multiple scattering, which conserves energy.
vec3 ambient(Surface s) {
    float nv = clamp(dot(s.normal, s.toEye), 0.0, 1.0), alpha = s.roughness * s.roughness;
    vec4 r = s.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
    vec3 single = max(s.f0 * fit.x + fit.y, 0.0);
    float lost = 1.0 - fit.x - fit.y;
    vec3 average = mix(s.f0, vec3(1), 1.0 / 21.0);
    vec3 again = average * lost, multiple = single * again / (1.0 - again);
    vec3 mirror = normalize(mix(reflect(-s.toEye, s.normal), s.normal, 0.45 * alpha));
    vec3 scattered = multiple + s.diffuse * (1.0 - single - multiple);
    return s.occlusion * frame.environment.z * (single * environmentRadiance(mirror, s.roughness) + scattered * environmentIrradiance(s.normal));
}

// shade gives the radiance towards the eye.
vec3 shade(Surface s) {
    vec3 sum = ambient(s);
    if (SUN_ONLY) return sum + frame.lights[0].color.rgb * reflected(s, frame.lights[0].direction.xyz);
    for (uint i = 0u; i < frame.lightCount; i++) sum += punctual(s, frame.lights[i]);
    return sum;
}
