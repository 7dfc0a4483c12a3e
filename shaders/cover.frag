#version 450
#include "common.glsl"
#include "history.glsl"

// Marks the tiles in which the scene, or its TAA result, may hold anything.

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage;
layout(set = SET_DRAW, binding = INPUT_PREVIOUS_COVER) uniform sampler2D previousCoverImage;

layout(location = 0) out float outCover;

// How far the filters of TAA reach, in pixels.
const int MARGIN = 2;

void main() {
    ivec2 tile = ivec2(gl_FragCoord.xy);
    // A still image keeps all of its history, even where jitter now misses the scene.
    bool covered = frame.history == HISTORY_STILL && texelFetch(previousCoverImage, tile, 0).x > 0.0;
    for (int y = -MARGIN; y < COVER_TILE + MARGIN; y++)
        for (int x = -MARGIN; x < COVER_TILE + MARGIN; x++)
            covered = any(bvec2(covered, fetch(sceneImage, tile * COVER_TILE + ivec2(x, y)) != vec4(0)));
    outCover = covered ? 1.0 : 0.0;
}
