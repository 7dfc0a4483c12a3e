// What layer.frag reads of the blocks.
#include "relay.glsl"

struct Constants {
    vec4 color;
    vec2 origin;
    vec2 motionOffset;
    ivec2 window;
    ivec2 tile;
    float zoom;
    float motionScale;
    int firstCell;
    int bankColumns;
    uint id;
    vec2 size; // the frame's
};

layout(location = 0) RELAYED Constants constants;

Constants readConstants() {
    return Constants(layer.color, layer.origin, layer.motionOffset, layer.window, layer.tile, layer.zoom, layer.motionScale,
                     layer.firstCell, layer.bankColumns, layer.id, frame.size);
}
