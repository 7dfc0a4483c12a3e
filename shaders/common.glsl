// What every shader shares. renderer/vulkan/uniforms.go mirrors the blocks, and
// renderer/vulkan/pipelines.go the MODE bits; KEY is an adapter.PipelineKey.
//
// "Scene space" is world space moved so that the eye is the origin, in metres.

layout(constant_id = 0) const uint KEY = 0;
layout(constant_id = 1) const uint MODE = 0;

const bool BLEND = (KEY & 1u) != 0u;
const bool ALPHA_TEST = (KEY & (1u << 5)) != 0u;
const bool CULL_BACK = (KEY & (1u << 3)) != 0u;
const bool POINTS = (KEY & (1u << 7)) != 0u;
const bool SURFACE = (KEY & (3u << 6)) == 0u; // not lines or points
const bool MIRRORED = (KEY & (1u << 8)) != 0u;
const bool UNLIT = (KEY & (1u << 9)) != 0u;
const bool FLAT = (KEY & (1u << 10)) != 0u;
const bool TANGENTS = (KEY & (1u << 11)) != 0u;
const bool VERTEX_COLOR = (KEY & (1u << 12)) != 0u;
const bool COLOR_MAP = (KEY & (1u << 13)) != 0u;
const bool METALLIC_ROUGHNESS_MAP = (KEY & (1u << 14)) != 0u;
const bool NORMAL_MAP = (KEY & (1u << 15)) != 0u;
const bool OCCLUSION_MAP = (KEY & (1u << 16)) != 0u;
const bool EMISSIVE_MAP = (KEY & (1u << 17)) != 0u;
const bool SKINNED = (KEY & (1u << 18)) != 0u;
const bool MORPHED = (KEY & (1u << 19)) != 0u;

const bool DIRECT = (MODE & 1u) != 0u;         // meshes write display colour; there is no composite pass
const bool NEUTRAL = (MODE & 2u) != 0u;        // the tone curve
const bool SUN_ONLY = (MODE & 4u) != 0u;       // there is one light, and it is directional
const bool UV_TRANSFORMS = (MODE & 8u) != 0u;  // some map does not read plain uv0
const bool SHARED_ORM = (MODE & 16u) != 0u;    // occlusion is in the metallic-roughness map
const bool BACKDROP = (MODE & 32u) != 0u;      // there are layers behind the scene
const bool OVERLAY = (MODE & 64u) != 0u;       // there are layers in front of it
const bool ENVIRONMENT_MAP = (MODE & 128u) != 0u; // in place of the studio
const bool BARE = (MODE & 256u) != 0u;         // a screen pass takes the scene to be empty; see history.glsl
const bool FLOOR = (MODE & 512u) != 0u;        // meshes are one colour, for benchmarks
const uint VIEW = (MODE >> 12) & 7u;           // what a window shows; see present.frag

// Where each pass writes each buffer.
#define OUT_COLOR 0
#define OUT_HDR 1
#define OUT_DEPTH 2
#define OUT_NORMAL 3
#define OUT_MOTION 4
#define OUT_ID 5

const float PI = 3.14159265;
const float HALF_MAX = 65504.0;

const uint HISTORY_NONE = 0u, HISTORY_CHANGED = 1u, HISTORY_STILL = 2u;

struct Light {
    vec4 position;  // scene space; w is 1 / range^2, or 0
    vec4 direction; // towards the light; w is 1 if it is directional
    vec4 color;     // times intensity
    vec4 cone;      // the cone's factor is cos(angle) * x + y
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 toClip;         // from scene space, unjittered
    mat4 previousToClip; // from the previous frame's scene space
    mat4 toView;         // a rotation
    mat4 skyToPrevious;  // from (clip x, clip y, 1, 0) to the previous frame's clip space
    mat3x4 toEye;        // from (pixel x, pixel y, 1) to a direction towards the eye, in scene space
    vec4 background;     // linear, premultiplied
    vec4 displayBackground;
    vec4 forward;        // the view axis; w is 1 if the camera is orthographic
    vec2 size;           // pixels
    vec2 jitter;         // clip space
    float exposure;      // a factor
    uint lightCount;
    vec2 planes;         // near and far, metres
    vec3 environment;    // the cosine and sine of its rotation, and its intensity
    uint history;        // a HISTORY_ value
    vec4 irradiance[9];  // of the environment map; see ibl.Light
    Light lights[240];
} frame;

// unit normalises v, and gives fallback for a vector that has no direction.
vec3 unit(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-36 && square < 1e36 ? v * inversesqrt(square) : fallback;
}

// over stacks premultiplied colours.
vec4 over(vec4 front, vec4 back) { return front + (1.0 - front.a) * back; }

// quadCorner gives the six vertices of the unit square.
vec2 quadCorner(int vertex) { return vec2(0x32 >> vertex & 1, 0x2c >> vertex & 1); }

// motionBetween gives pixels, x right and y down, between two clip (x, y, w).
// It is exactly 0 for equal ones only if no compiler fuses one division with the
// subtraction, and so all that leads to the two is precise.
vec2 motionBetween(vec3 current, vec3 previous) {
    // A point that was behind the eye has no place on screen: send it far off.
    precise vec2 ndc = previous.xy / max(previous.z, 1e-12) - current.xy / current.z;
    return clamp(ndc, -6.0, 6.0) * frame.size * vec2(0.5, -0.5);
}
