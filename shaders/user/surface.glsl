// Hands a surface to a user's function.
#include "material.glsl"

Surface given; // as the material has it

Surface fromUser(rc_Surface u) {
    Surface s = given;
    s.base = u.color.rgb, s.normal = unit(u.normal, given.normal), s.sheen = u.sheen;
    s.metallic = clamp(u.metallic, 0.0, 1.0), s.roughness = clamp(u.roughness, 0.0, 1.0), s.occlusion = u.occlusion, s.specular = u.specular;
    s.clearcoat = u.clearcoat, s.clearcoatRoughness = u.clearcoatRoughness, s.sheenRoughness = u.sheenRoughness;
    s.transmission = u.transmission, s.iridescence = u.iridescence, s.anisotropy = u.anisotropy;
    return s;
}

vec3 rc_shade(rc_Surface u) { return shade(fromUser(u), vec3(0)).rgb; }

void restyle(inout Surface s, inout vec4 base, inout vec3 emitted, inout bool unlit) {
    given = s, rc_time = frame.times.x;
    rc_Surface u = rc_Surface(base, s.normal, emitted, s.metallic, s.roughness, s.occlusion, s.specular, s.clearcoat, s.clearcoatRoughness, s.sheenRoughness,
                              s.transmission, s.iridescence, s.anisotropy, s.sheen, unlit, s.position + frame.eye.xyz, s.toEye,
                              NO_UV0 ? vec2(0) : vUV0, NO_UV1 ? vec2(0) : vUV1, vID);
    surface(u);
    s = fromUser(u), base = u.color, emitted = u.emissive, unlit = u.unlit;
}
