// The light that comes through a surface.

layout(set = SET_FRAME, binding = BIND_BEHIND) uniform sampler2D behindImage;

// An index of 0 stands for an endless one.
float refractiveIndex() { return !IOR ? 1.5 : material.ior > 0.0 ? max(material.ior, 1.0) : 1e4; }

// transmittedRoughness falls to 0 with the index, since a surface that bends no light scatters none.
float transmittedRoughness(Surface s) { return s.roughness * clamp(2.0 * refractiveIndex() - 2.0, 0.0, 1.0); }

// crossing leads from where the view enters the volume to where it leaves, in metres.
vec3 crossing(Surface s, float ior) { return refract(-s.toEye, s.normal, 1.0 / ior) * s.path; }

// tint is the share of light that the surface and its volume let through.
vec3 tint(Surface s) {
    if (!VOLUME || material.attenuationDistance == 0.0) return s.base;
    return s.base * pow(max(material.attenuationColor, 1e-30), vec3(length(crossing(s, refractiveIndex())) / material.attenuationDistance));
}

vec2 toPixels(vec3 position) {
    vec4 clip = frame.toClip * vec4(position, 1);
    return clip.xy / max(clip.w, 1e-6) * frame.size * vec2(0.5, -0.5);
}

vec4 refracted(Surface s, float ior) {
    vec2 at = gl_FragCoord.xy;
    if (VOLUME) at += toPixels(s.position + crossing(s, ior)) - toPixels(s.position);
    // The blur doubles with each tenth of roughness, up to the frame's size.
    float levels = 0.5 * log2(frame.size.x * frame.size.y), roughness = transmittedRoughness(s);
    float level = max(min(levels - 10.0 * (1.0 - roughness), levels * roughness), 0.0);
    // Four taps of a finer level hide its texels.
    vec2 reach = vec2(0.25 * (exp2(level) - 1.0), 0);
    level = max(level - 0.5, 0.0);
    return 0.25 * (textureLod(behindImage, (at + reach.xx) / frame.size, level) + textureLod(behindImage, (at - reach.xx) / frame.size, level) +
                   textureLod(behindImage, (at + vec2(reach.x, -reach.x)) / frame.size, level) + textureLod(behindImage, (at - vec2(reach.x, -reach.x)) / frame.size, level));
}

// behind gives the radiance that reaches the back of the surface, and how much of the view it covers.
vec4 behind(Surface s) {
    float ior = refractiveIndex(), spread = (ior - 1.0) * 0.025 * material.dispersion;
    vec4 c = refracted(s, ior);
    if (DISPERSION) c.rb = vec2(refracted(s, max(ior - spread, 1.0)).r, refracted(s, ior + spread).b);
    return vec4(c.rgb / frame.exposure, c.a);
}
