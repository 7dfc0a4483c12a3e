// What screen passes read of the frame's block for each pixel.
#include "relay.glsl"

struct Constants {
    vec4 background;
    vec4 displayBackground;
    vec4 environment; // as the frame's, then the exposure
    mat3 toEye;
    mat3 skyToPrevious; // from (clip x, clip y, 1) to the previous frame's clip (x, y, w)
    vec2 size;
    vec2 jitter;
    vec2 planes;
    uint history;
    float historyLength;
};

layout(location = 0) RELAYED Constants constants;

Constants readConstants() {
    mat4 sky = frame.skyToPrevious;
    return Constants(frame.background, frame.displayBackground, vec4(frame.environment, frame.exposure), mat3(frame.toEye),
                     mat3(sky[0].xyw, sky[1].xyw, sky[2].xyw), frame.size, frame.jitter, frame.planes, frame.history, frame.historyLength);
}
