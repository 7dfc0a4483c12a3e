// One glyph layer: an adapter.Layer, as renderer/vulkan/drawlayer.go lays it out.

layout(set = 0, binding = 1) uniform Layer {
    vec4 bounds; // pixels: left, top, right, bottom
    vec4 color;  // linear, premultiplied
    vec2 origin; // pixels
    vec2 motionOffset;
    ivec2 window; // cells
    ivec2 tile;   // texels
    float zoom;
    float motionScale;
    int firstCell;
    int bankColumns;
    uint id;
} layer;
