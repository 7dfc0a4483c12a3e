// What the shaders of a window share.

layout(location = OUT_COLOR) out vec4 outColor; // display values

// locate finds the frame's pixel under this one, and is false outside the frame.
bool locate(ivec2 size, out ivec2 at) {
    ivec2 exact = ivec2(floor((gl_FragCoord.xy - present.origin) / present.scale));
    at = clamp(exact, ivec2(0), size - 1);
    return at == exact;
}

// hue gives a full colour for a number of turns, from red.
vec3 hue(float turns) { return clamp(abs(fract(turns + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0); }
