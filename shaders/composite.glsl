// Stacks the background, the back layers, the scene and the front layers. Only
// the scene takes the tone curve. The images are linear and premultiplied.

layout(location = OUT_COLOR) out vec4 outColor;
layout(location = OUT_HDR) out vec4 outHDR;

// opacity is the least alpha that can carry a colour. Added light has none of its own.
float opacity(vec4 c) { return max(max(c.r, c.g), max(c.b, c.a)); }

// composite writes both outputs. With POST, posted is what the post shaders made of all but the overlay.
void composite(vec4 scene, vec4 backdrop, vec4 overlay, vec4 posted) {
    vec4 behind = over(backdrop, constants.background);
    vec4 hdr = POST ? posted : over(scene, behind), darkened = vec4(0);
    if (POST) {
        // What the post shaders made of the picture counts as the scene's light, so that what
        // they left alone keeps its colour. Half floats blur a difference of a thousandth.
        vec4 before = over(scene, behind), change = mix(hdr - before, vec4(0), lessThanEqual(abs(hdr - before), before / 512.0));
        darkened = vec4(min(scene.rgb + change.rgb, 0.0), change.a);
        scene.rgb = max(scene.rgb + change.rgb, 0.0);
    }
    float weight = min(opacity(scene), 1.0);
    vec4 toned = vec4(toneCurve(scene.rgb / max(weight, 1e-6)) * weight, scene.a);
    vec4 display = over(overlay, POST ? max(over(toned, behind) + darkened, 0.0) : over(toned, behind));
    bool bare = weight + backdrop.a + overlay.a == 0.0 && darkened == vec4(0);
    display.a = min(opacity(display), 1.0);
    outColor = bare ? constants.displayBackground : vec4(encodeSRGB(display.rgb / (POST ? max(display.a, 1e-6) : display.a)), display.a);
    outHDR = min(over(overlay, hdr), HALF_MAX);
}
