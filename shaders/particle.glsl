// One emitter, as renderer/vulkan/drawparticles.go lays it out.

layout(set = 0, binding = 1) uniform Emitter {
    vec2 spread; // clip space to a metre across the view
    vec2 previousSpread;
    uint id;
} emitter;
