#version 450
#include "common.glsl"
#include "relay_screen.glsl"
#include "display.glsl"
#include "composite.glsl"
#include "history.glsl"

// Blends the jittered scene with its history. Light is averaged linearly, so the
// result converges on the supersampled image.

layout(set = SET_DRAW, binding = INPUT_SCENE) uniform sampler2D sceneImage; // linear, premultiplied
layout(set = SET_DRAW, binding = INPUT_DEPTH) uniform sampler2D depthImage;
layout(set = SET_DRAW, binding = INPUT_MOTION) uniform sampler2D motionImage;
layout(set = SET_DRAW, binding = INPUT_HISTORY) uniform sampler2D historyImage; // the last outResolved
layout(set = SET_DRAW, binding = INPUT_TRACE) uniform sampler2D traceImage;   // the last outTrace
layout(set = SET_DRAW, binding = INPUT_COVER) uniform sampler2D coverImage;

layout(location = OUT_RESOLVED) out vec4 outResolved;
// The motion used, log2 of the nearest depth, and the number of frames blended.
layout(location = OUT_TRACE) out vec4 outTrace;

const float SKY = 1e30;

vec4 toYCoCg(vec4 c) { return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a); }
vec4 toRGB(vec4 c) { return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.w); }

vec4 sceneAt(ivec2 at) { return min(fetchScene(sceneImage, at), HALF_MAX); }

// The pixels of a 2x2 quad run together. Each fetches a corner of the 4x4 around the
// quad, and gets the rest of its 3x3 from the others, through derivatives.
#define ACROSS(v) ((v) + inward.x * dFdxFine(v))
#define BELOW(v) ((v) + inward.y * dFdyFine(v))

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy), nearest = here;
    if (BARE && covers(coverImage, here)) discard;
    ivec2 away = 2 * (here & 1) - 1, beside = ivec2(away.x, 0), above = ivec2(0, away.y);
    vec2 inward = -vec2(away);
    vec4 current = finite(fetchScene(sceneImage, here)), centre = toYCoCg(current);
    vec4 cBeside = toYCoCg(sceneAt(here + beside)), cAbove = toYCoCg(sceneAt(here + above)), cAcross = ACROSS(centre);
    float own = fetchScene(depthImage, here).x, depth = own > 0.0 ? own : SKY;
    float zBeside = fetchScene(depthImage, here + beside).x, zAbove = fetchScene(depthImage, here + above).x, zAcross = ACROSS(own);

    // Moments are taken about the centre, so that a flat patch has no variance at all.
    vec4 sum = vec4(0), squares = vec4(0), low = vec4(0), high = vec4(0);
#define VISIT(offset, color, distance) { \
        vec4 c = (color) - centre; \
        sum += c, squares += c * c, low = min(low, c), high = max(high, c); \
        float z = (distance); \
        bool nearer = z > 0.0 && z < depth; \
        depth = nearer ? z : depth, nearest = nearer ? here + (offset) : nearest; \
    }
    VISIT(beside, cBeside, zBeside)
    VISIT(above, cAbove, zAbove)
    VISIT(-beside, cAcross, zAcross)
    VISIT(-above, BELOW(centre), BELOW(own))
    VISIT(away, toYCoCg(sceneAt(here + away)), fetchScene(depthImage, here + away).x)
    VISIT(beside - above, BELOW(cBeside), BELOW(zBeside))
    VISIT(above - beside, ACROSS(cAbove), ACROSS(zAbove))
    VISIT(-away, BELOW(cAcross), BELOW(zAcross))

    // An edge moves with the surface in front.
    vec2 motion = fetch(motionImage, nearest).xy, before = vec2(here) + motion;
    float speed = min(length(motion), 1.0), level = log2(depth);
    vec4 trace = fetch(traceImage, ivec2(round(before)));
    bool outside = any(lessThan(before, vec2(-0.5))) || any(greaterThan(before, constants.size - 0.5));
    // Depth alone would drop thin geometry whenever jitter misses it.
    bool uncovered = trace.z < level - 0.05 && distance(trace.xy, motion) > 0.75;

    vec4 history = catmullRom(historyImage, before);
    vec4 mean = sum / 9.0, reach = mix(2.5, 1.25, speed) * sqrt(max(squares / 9.0 - mean * mean, 0.0));
    vec4 clipped = toRGB(centre + clamp(toYCoCg(history) - centre, max(mean - reach, low), min(mean + reach, high)));

    bool still = constants.history == HISTORY_STILL;
    // The engine clears the tiles that it knows to be empty, so a count kept in one would depend on what it knows.
    float count = !still && trace.z == float(EMPTY_LEVEL) ? constants.historyLength : trace.w;
    float frames = min(count + 1.0, still ? float(STILL_FRAMES) : mix(float(RESTING_FRAMES), float(MOVING_FRAMES), speed));
    // What has just come to rest starts afresh, or it would keep its resampling blur.
    bool dropped = still ? length(trace.xy) > 0.75 : outside || uncovered;
    if (constants.history == HISTORY_NONE || dropped) frames = 1.0;
    vec4 blend = current + (1.0 - 1.0 / frames) * ((still ? history : clipped) - current);
    vec4 resolved = vec4(toHalf(blend.rgb), toHalf(vec3(min(blend.a, 1.0))).x);
    outResolved = resolved;
    composite(resolved, vec4(0), vec4(0), vec4(0)); // its outputs are attached if there is nothing to add
    bool empty = depth == SKY && squares + abs(centre) + resolved == vec4(0);
    outTrace = vec4(clamp(motion, -HALF_MAX, HALF_MAX), empty ? float(EMPTY_LEVEL) : level, frames);
}
