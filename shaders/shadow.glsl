// How much of a light reaches a point. The maps hold reversed depth: more is nearer the light.

layout(set = SET_FRAME, binding = BIND_SHADOW_VIEWS) readonly buffer ShadowViews { ShadowView shadowViews[]; };
layout(set = SET_FRAME, binding = BIND_SHADOW_MAPS) uniform sampler2DArray shadowMaps;

// A caster must be this many texels, or pixels if those are larger, nearer the light than
// the receiver. Less darkens creases, and more loses the shadows of low casters.
const float SHADOW_BIAS = 0.75;
// A device may snap a caster's vertices by this share of a texel, which tilts its depths.
const float SHADOW_SNAP = 1.0 / 16.0;
// The tangent of the angle of incidence past which a surface is taken to be no steeper.
const float SHADOW_STEEPEST = 16.0;

// Facet is the plane of the triangle being shaded, in scene space.
struct Facet {
    vec3 position;
    vec3 toEye;
    vec3 normal;  // of either side
    mat2x3 pixel; // the sides of a pixel on it
};

// facetAt needs the pixel's neighbours, so it must come before any discard.
Facet facetAt(vec3 position, vec3 toEye) {
    vec3 dx = dFdx(position), dy = dFdy(position);
    return Facet(position, toEye, SURFACE ? unit(cross(unit(dx, dx), unit(dy, dy)), vec3(0)) : vec3(0), mat2x3(dx, dy));
}

// viewFor picks among a light's views: a cascade, or a face of its cube.
int viewFor(Light light, vec3 position, vec3 toLight) {
    int view = int(light.cone.z), last = view + int(light.cone.w) - 1;
    if (light.direction.w == 1.0 || SUN_ONLY) {
        float depth = dot(position, frame.forward.xyz);
        while (view < last && depth > shadowViews[view].until.x) view++;
        return view;
    }
    vec3 a = abs(toLight);
    int face = a.x >= max(a.y, a.z) ? int(toLight.x > 0.0) : a.y >= a.z ? 2 + int(toLight.y > 0.0) : 4 + int(toLight.z > 0.0);
    return min(view + face, last);
}

// Receiver is a facet as a map sees it.
struct Receiver {
    int layer;
    float size;    // of the map, in texels
    vec2 at;       // texels
    float depth;
    float metre;   // depth to a metre towards the light
    float texel;   // metres
    float grain;   // the larger of that and a pixel
    mat3 axes;     // scene space: the map's right and down, and towards the light
    vec2 slope;    // metres towards the light, for a metre along each of the first two
    vec2 up;       // the way in the map in which the facet's lit side rises; of unit length, or 0
    float bias;    // metres
};

// above gives how many metres nearer the light a texel is than the receiver's plane.
float above(Receiver r, vec2 texel) {
    float plane = max(r.depth + dot(r.slope, texel + 0.5 - r.at) * (r.texel * r.metre), 0.0);
    return (texelFetch(shadowMaps, ivec3(texel, r.layer), 0).x - plane) / r.metre;
}

// behindFoot reports whether a point lies just behind a wall that stands on its facet. A thin
// wall's foot is an edge in the map, at which the filter would let light through. So this finds
// the wall's plane some texels up, and follows it down.
bool behindFoot(Receiver r, Facet facet) {
    float steepness = 1.0 / max(abs(dot(facet.normal, r.axes[2])), 1e-6), within = r.grain * (3.0 + 2.0 * steepness);
    vec2 base = clamp(floor(r.at + r.up * (2.5 * r.grain / r.texel)), 1.0, r.size - 2.0), outward = 2.0 * step(0.0, r.up) - 1.0;
    vec3 heights = vec3(above(r, base), above(r, base + vec2(outward.x, 0)), above(r, base + vec2(0, outward.y)));
    vec2 rise = (heights.yz - heights.x) * outward, slope = r.slope + rise / r.texel;
    vec3 wall = normalize(cross(r.axes * vec3(1, 0, slope.x), r.axes * vec3(0, 1, slope.y)));
    float gap = heights.x + dot(rise, r.at - base - 0.5);
    // Seen from the dark side, a pixel that straddles the wall shows only what is behind it.
    float facing = dot(wall, r.axes[2]), straddles = facing * dot(wall, facet.toEye) < 0.0 ? dot(abs(wall * facet.pixel), vec2(0.5)) : 0.0;
    return gap * abs(facing) > -straddles && abs(gap) < within && clamp(heights, r.bias, 4.0 * within) == heights && abs(dot(wall, facet.normal)) < 0.5 && steepness < 8.0;
}

// unblocked filters 3x3 depth tests with a quadratic B-spline. Each is made against the
// facet's own depth at that texel, so a slope needs no bias and the edge is not displaced.
float unblocked(Light light, Facet facet, vec3 toLight) {
    if (!SHADOWS || UNSHADOWED || light.cone.w == 0.0) return 1.0;
    Receiver r;
    r.layer = viewFor(light, facet.position, toLight);
    ShadowView v = shadowViews[r.layer];
    vec4 clip = vec4(facet.position, 1) * mat4(v.x, v.y, v.z, v.w);
    if (clip.w <= 0.0 || max(abs(clip.x), abs(clip.y)) > clip.w) return 1.0;
    vec3 ndc = clip.xyz / clip.w;
    r.size = float(textureSize(shadowMaps, 0).x), r.at = (ndc.xy * vec2(0.5, -0.5) + 0.5) * r.size;
    r.depth = max(ndc.z, 0.0), r.metre = dot(v.z.xyz - ndc.z * v.w.xyz, toLight) / clip.w;
    r.texel = 2.0 * clip.w / (r.size * length(v.x.xyz)), r.grain = max(r.texel, min(length(facet.pixel[0]), length(facet.pixel[1])));
    r.axes = mat3(normalize(v.x.xyz), -normalize(v.y.xyz), toLight);
    vec3 normal = facet.normal * r.axes;
    r.slope = normal.xy * ((normal.z < 0.0 ? 1.0 : -1.0) / max(abs(normal.z), max(length(normal.xy) / SHADOW_STEEPEST, 1e-6)));
    vec4 lift = vec4(facet.normal * (sign(normal.z) * r.texel), 0) * mat4(v.x, v.y, v.z, v.w);
    r.up = unit(vec3((lift.xy - ndc.xy * lift.w) * vec2(1, -1), 0), vec3(0)).xy;
    r.bias = SHADOW_BIAS * r.grain + SHADOW_SNAP * r.texel * (abs(r.slope.x) + abs(r.slope.y)) + 1e-6 * length(facet.position);
    if (behindFoot(r, facet)) return 0.0;

    vec2 centre = clamp(floor(r.at), 1.0, r.size - 2.0), f = r.at - centre - 0.5;
    vec2 weights[3] = vec2[](0.5 * (0.5 - f) * (0.5 - f), 0.75 - f * f, 0.5 * (0.5 + f) * (0.5 + f));
    float blocked = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) blocked += above(r, centre + vec2(x, y)) > r.bias ? weights[x + 1].x * weights[y + 1].y : 0.0;
    return clamp(1.0 - blocked, 0.0, 1.0);
}
