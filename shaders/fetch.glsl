// fetch reads the nearest texel of one of a pass's inputs, which have one level and clamp.
// For texelFetch, a software driver would look up the level of each pixel.
vec4 fetch(sampler2D image, ivec2 at) { return texture(image, (vec2(at) + 0.5) * (1.0 / vec2(textureSize(image, 0)))); }
