#version 450
#include "common.glsl"
#include "display.glsl"
#include "glass.glsl"
#include "relay_mesh.glsl"
#include "shadow.glsl"

layout(location = IN_POSITION) in vec3 vPosition;
layout(location = IN_NORMAL) in vec3 vNormal;
layout(location = IN_TANGENT) in vec4 vTangent;
layout(location = IN_UV0) in vec2 vUV0;
layout(location = IN_UV1) in vec2 vUV1;
layout(location = IN_COLOR) in vec4 vColor;
layout(location = VARYING_ID) flat in uint vID;
layout(location = VARYING_CLIP) in vec3 vClip;
layout(location = VARYING_PREVIOUS_CLIP) in vec3 vPreviousClip;
layout(location = VARYING_SCALE) flat in vec3 vScale;

layout(location = OUT_COLOR) out vec4 outColor; // display colour if DIRECT, else as outHDR
layout(location = OUT_HDR) out vec4 outHDR;     // linear, premultiplied
layout(location = OUT_DEPTH) out float outDepth;
layout(location = OUT_NORMAL) out vec4 outNormal;
layout(location = OUT_MOTION) out vec2 outMotion;
layout(location = OUT_ID) out uint outID;
layout(location = OUT_ALBEDO) out vec4 outAlbedo;
layout(location = OUT_POSITION) out vec4 outPosition;

#include "surface.glsl"
#include "lighting.glsl"
#ifdef USER_CODE
#include "user/surface.glsl"
#endif

// Alpha from here up rounds to 1 in 8 bits.
const float OPAQUE = 254.5 / 255.0;

bool hidden(float alpha) {
    return ALPHA_TEST && alpha < material.cutoff || OPAQUE_TEXELS && alpha < OPAQUE || CLEAR_TEXELS && (alpha >= OPAQUE || alpha <= 0.0) ||
           HALF_TEXELS && alpha < 0.5 || forOtherPart();
}

void main() {
    vec4 base = constants.color;
    if (VERTEX_COLOR) base *= vColor;
    base *= READ(COLOR, colorMap);
    vec3 toEye = constants.toEye * vec3(gl_FragCoord.xy, 1); // it spans a metre of depth
    Surface s = readSurface(base.rgb, normalize(toEye));
    // An unlit material's is 0. Lines and points that are unlit for want of normals still glow.
    vec3 emitted = constants.emissive * READ(EMISSIVE, emissiveMap).rgb;
    bool unlit = UNLIT;
#ifdef USER_CODE
    restyle(s, base, emitted, unlit);
#endif
    if (hidden(base.a)) discard; // not before: textures need their neighbours' coordinates

    vec4 lit = unlit ? vec4(emitted + base.rgb, 1) : shade(s, emitted);
    vec3 light = marked(lit) ? MARK.rgb : toHalf(constants.environment.w * lit.rgb);
    vec4 hdr = vec4(light, lit.a) * (BLEND ? clamp(base.a, 0.0, 1.0) : 1.0);
    outColor = FLOOR ? vec4(1) : DIRECT ? vec4(encodeSRGB(toneCurve(light)), 1) : hdr;
    outHDR = hdr;
    float depth = dot(vPosition, constants.forward);
    outDepth = depth;
    outNormal = vec4(mat3(frame.toView) * s.normal, 0);
    outMotion = motionBetween(vClip, vPreviousClip, constants.size);
    outID = vID;
    outAlbedo = vec4(toHalf(base.rgb), 0);
    // A driver rounds corners to as much as 1/16 of a pixel, which perspective magnifies, and so takes vPosition off the pixel's ray.
    outPosition = vec4((frame.forward.w == 0.0 ? -depth * toEye : vPosition) + frame.eye.xyz, 0);
}
