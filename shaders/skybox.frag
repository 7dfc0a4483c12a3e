#version 450
#include "common.glsl"
#include "relay_screen.glsl"
#include "fetch.glsl"
#include "display.glsl"
#include "environment.glsl"

// Starts the scene's colour with the environment, where no layer lies before it.

layout(set = SET_DRAW, binding = INPUT_IMAGE) uniform sampler2D panorama; // the map at its own size
layout(set = SET_DRAW, binding = INPUT_BACKDROP) uniform sampler2D backdropImage;

layout(location = OUT_COLOR) out vec4 outScene; // linear, premultiplied

void main() {
    vec3 direction = -normalize(constants.toEye * vec3(gl_FragCoord.xy, 1)), radiance;
    if (ENVIRONMENT_MAP) {
        // The level follows from the angle that a pixel spans, which has no jump at the seam or the poles.
        float texels = max(length(dFdx(direction)), length(dFdy(direction))) * float(textureSize(panorama, 0).y) / PI;
        radiance = textureLod(panorama, panoramaUV(toEnvironment(direction)), log2(max(texels, 1.0))).rgb;
    } else {
        radiance = environmentRadiance(direction, 0.0);
    }
    float shown = BACKDROP ? 1.0 - fetch(backdropImage, ivec2(gl_FragCoord.xy)).a : 1.0;
    outScene = vec4(toHalf(constants.environment.w * constants.environment.z * radiance), 1) * shown;
}
