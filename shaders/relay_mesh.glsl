// What mesh.frag reads of the blocks for most pixels. It is relayed only if RELAY, since that costs each triangle.
#include "relay.glsl"

struct Constants {
    vec4 color;
    vec3 emissive;
    vec4 factors; // metallic, roughness, normalScale, occlusionStrength
    vec3 sunColor;
    vec3 toSun;
    vec4 environment; // as the frame's, then the exposure
    mat3 toEye;
    vec3 forward;
    vec2 size;
};

struct Harmonics {
    vec3 terms[9];
};

layout(location = VARYING_CONSTANTS) RELAYED Constants vConstants;
layout(location = VARYING_HARMONICS) RELAYED Harmonics vHarmonics;

Constants readConstants() {
    return Constants(material.color, material.emissive, vec4(material.metallic, material.roughness, material.normalScale, material.occlusionStrength),
                     frame.lights[0].color.rgb, frame.lights[0].direction.xyz, vec4(frame.environment, frame.exposure), mat3(frame.toEye), frame.forward.xyz, frame.size);
}

#define TERMS(n) frame.irradiance[n].rgb, frame.irradiance[n + 1].rgb, frame.irradiance[n + 2].rgb
Harmonics readHarmonics() { return Harmonics(vec3[](TERMS(0), TERMS(3), TERMS(6))); }

#ifndef RELAYS
Constants constants = RELAY && !CASTER ? vConstants : readConstants();
Harmonics harmonics = RELAY && !CASTER ? vHarmonics : readHarmonics();
#endif
