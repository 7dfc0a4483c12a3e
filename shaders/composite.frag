#version 450
#include "common.glsl"
#include "display.glsl"

// Stacks the background, the back layers, the scene and the front layers. Only
// the scene takes the tone curve. The images are linear and premultiplied.

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage;
layout(set = SET_DRAW, binding = INPUT_BACKDROP) uniform sampler2D backdropImage;
layout(set = SET_DRAW, binding = INPUT_OVERLAY) uniform sampler2D overlayImage;

layout(location = OUT_COLOR) out vec4 outColor;
layout(location = OUT_HDR) out vec4 outHDR;

vec4 here(sampler2D image) { return min(texelFetch(image, ivec2(gl_FragCoord.xy), 0), HALF_MAX); }

// opacity is the least alpha that can carry a colour. Added light has none of its own.
float opacity(vec4 c) { return max(max(c.r, c.g), max(c.b, c.a)); }

void main() {
    vec4 scene = here(sceneImage);
    vec4 backdrop = BACKDROP ? here(backdropImage) : vec4(0), overlay = OVERLAY ? here(overlayImage) : vec4(0);
    vec4 behind = over(backdrop, frame.background);
    float weight = min(opacity(scene), 1.0);
    vec4 toned = vec4(toneCurve(scene.rgb / max(weight, 1e-6)) * weight, scene.a);
    vec4 display = over(overlay, over(toned, behind));
    bool bare = weight + backdrop.a + overlay.a == 0.0;
    display.a = min(opacity(display), 1.0);
    outColor = bare ? frame.displayBackground : vec4(encodeSRGB(display.rgb / display.a), display.a);
    outHDR = min(over(overlay, over(scene, behind)), HALF_MAX);
}
