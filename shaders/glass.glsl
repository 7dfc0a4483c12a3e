// What is blended is drawn in two parts if there is glass: before the picture that
// the glass shows is taken, and after the glass.

layout(set = SET_FRAME, binding = BIND_GLASS_DEPTH) uniform sampler2D glassDepthImage;

// forOtherPart reports whether this fragment belongs to the part that is not being drawn.
bool forOtherPart() {
    if (!BEHIND_GLASS && !BEFORE_GLASS) return false;
    float glass = texelFetch(glassDepthImage, ivec2(gl_FragCoord.xy), 0).x;
    return (glass > 0.0 && gl_FragCoord.z >= glass) != BEFORE_GLASS;
}
