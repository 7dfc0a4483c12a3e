// What the shaders of a window share.

layout(location = OUT_COLOR) out vec4 outColor; // display values

// fromLens is how far this pixel is from the magnifier's centre along either axis, in window pixels.
float fromLens() {
    vec2 d = abs(gl_FragCoord.xy - present.lens);
    return max(d.x, d.y);
}

// locate finds the frame's pixel that this one shows, and is false outside the frame.
bool locate(ivec2 size, out ivec2 at) {
    bool magnified = fromLens() < present.radius;
    ivec2 exact = ivec2(floor(((magnified ? present.lens : gl_FragCoord.xy) - present.origin) / present.scale));
    if (magnified) exact += ivec2(floor((gl_FragCoord.xy - present.lens + 0.25) / present.zoom + 0.5));
    at = clamp(exact, ivec2(0), size - 1);
    return at == exact;
}

// show writes a colour, but for a white line in a black one around the magnifier and around its middle pixel.
void show(vec3 color) {
    float d = fromLens(), line = d - (d < present.radius ? floor(present.zoom / 2.0) + 1.0 : ceil(present.radius));
    outColor = vec4(present.radius > 0.0 && line > -0.5 && line < 1.5 ? vec3(line < 0.5) : color, 1);
}

// hue gives a full colour for a number of turns, from red.
vec3 hue(float turns) { return clamp(abs(fract(turns + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0); }
