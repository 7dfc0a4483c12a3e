// A screen pass or a layer is drawn only where it can matter: an instance is a rectangle.

layout(set = SET_FRAME, binding = BIND_AREAS) readonly buffer Areas { ivec4 areas[]; }; // pixels: left, top, right, bottom

// areaCorner gives this vertex in clip space, for the part of its rectangle that is within some bounds in pixels.
vec2 areaCorner(vec4 bounds) {
    vec4 area = clamp(vec4(areas[gl_InstanceIndex]), bounds.xyxy, bounds.zwzw);
    return (mix(area.xy, area.zw, quadCorner(gl_VertexIndex)) / frame.size * 2.0 - 1.0) * vec2(1, -1);
}
