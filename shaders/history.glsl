// Reading the frame before. Positions are in pixels, with centres on integers.
#include "fetch.glsl"

// Most of a frame is often empty. So a costly screen pass is drawn twice: BARE,
// where every read of the scene folds to a constant, discarding the pixels of the
// tiles that cover.frag marked; then in full, behind, so that the depth test leaves
// it only those. A branch would not do: software drivers run both sides.
bool covers(sampler2D cover, ivec2 at) { return texelFetch(cover, ivec2(vec2(clamp(at, ivec2(0), textureSize(cover, 0) - 1)) / float(COVER_TILE)), 0).x > 0.0; }

// fetchScene is fetch for an image that is 0 wherever the scene is empty.
vec4 fetchScene(sampler2D image, ivec2 at) { return BARE ? vec4(0) : fetch(image, at); }

// finite turns what blending may have made of extreme light into a half float.
vec4 finite(vec4 c) { return mix(vec4(0), min(c, HALF_MAX), greaterThan(c, vec4(0))); }

// catmullRom stays sharp through repeated resampling, and is exact on a centre.
// The four corner taps weigh next to nothing and are left out.
vec4 catmullRom(sampler2D image, vec2 position) {
    ivec2 at = ivec2(floor(position));
    vec2 f = position - vec2(at), g = 1.0 - f;
    vec2 w0 = -0.5 * f * g * g, w1 = 1.0 + f * f * (1.5 * f - 2.5), w2 = 1.0 + g * g * (1.5 * g - 2.5), w3 = -0.5 * g * f * f;
#define TAP(dx, dy, wx, wy) (wx.x * wy.y * fetchScene(image, at + ivec2(dx, dy)))
    vec4 sum = TAP(0, -1, w1, w0) + TAP(1, -1, w2, w0) +
               TAP(-1, 0, w0, w1) + TAP(0, 0, w1, w1) + TAP(1, 0, w2, w1) + TAP(2, 0, w3, w1) +
               TAP(-1, 1, w0, w2) + TAP(0, 1, w1, w2) + TAP(1, 1, w2, w2) + TAP(2, 1, w3, w2) +
               TAP(0, 2, w1, w3) + TAP(1, 2, w2, w3);
#undef TAP
    vec2 outer = w0 + w3;
    sum = finite(sum / (1.0 - outer.x * outer.y));
    return vec4(sum.rgb, min(sum.a, 1.0));
}
