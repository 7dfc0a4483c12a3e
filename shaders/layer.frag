#version 450
#include "common.glsl"
#include "relay_layer.glsl"

// Each pixel fetches one texel of one tile, so no seam or neighbour can show.

layout(set = SET_FRAME, binding = BIND_POSES) readonly buffer Cells { uint cells[]; };
layout(set = SET_DRAW, binding = INPUT_IMAGE) uniform sampler2D bank;

layout(location = OUT_COLOR) out vec4 outColor; // linear, premultiplied
layout(location = OUT_MOTION) out vec2 outMotion;
layout(location = OUT_ID) out uint outID;

// divide is a / b for a >= 0. Software drivers do not vectorise integer division.
vec2 divide(vec2 a, vec2 b) { return floor((a + 0.5) / b); }

void main() {
    // The nudge settles a centre that lies on a texel's edge alike on every driver.
    vec2 at = max(floor((gl_FragCoord.xy - constants.origin + 1.0 / 512.0) / constants.zoom), 0.0);
    vec2 tile = vec2(constants.tile), window = vec2(constants.window);
    vec2 place = divide(at, tile), texel = at - place * tile;
    ivec2 wrapped = clamp(ivec2(place - divide(place, window) * window), ivec2(0), constants.window - 1);
    uint cell = cells[constants.firstCell + wrapped.y * constants.window.x + wrapped.x];
    int index = int(cell & CELL_TILE_MASK) - 1;
    if (index < 0) discard;

    texel = mix(texel, tile - 1.0 - texel, bvec2(cell & CELL_FLIP_X, cell & CELL_FLIP_Y));
    if ((cell & CELL_FLIP_DIAGONAL) != 0u) texel = floor((texel.yx + 0.5) * tile / tile.yx);
    // In a bank of millions of tiles, the quotient can be a row out.
    int row = int(float(index) / float(constants.bankColumns)), column = index - row * constants.bankColumns;
    row += int(column >= constants.bankColumns) - int(column < 0);
    ivec2 corner = ivec2(index - row * constants.bankColumns, row) * constants.tile;
    vec4 color = texelFetch(bank, corner + clamp(ivec2(texel), ivec2(0), constants.tile - 1), 0);
    if (color.a == 0.0) discard;

    outColor = vec4(color.rgb, 1) * color.a * constants.color;
    outMotion = clamp(gl_FragCoord.xy * constants.motionScale + constants.motionOffset, -3.0 * constants.size, 3.0 * constants.size);
    outID = constants.id;
}
