// From scene light to the stored pixel.

// neutral is the Khronos PBR Neutral tone curve.
vec3 neutral(vec3 c) {
    const float knee = 0.76, desaturation = 0.15;
    float low = min(c.r, min(c.g, c.b));
    c -= low < 0.08 ? low - 6.25 * low * low : 0.04;
    float peak = max(c.r, max(c.g, c.b));
    float top = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float kept = 1.0 / (desaturation * (peak - top) + 1.0);
    vec2 line = mix(vec2(kept * top / peak, top - kept * top), vec2(1, 0), bvec2(peak < knee));
    return c * line.x + line.y;
}

vec3 toneCurve(vec3 c) { return NEUTRAL ? neutral(c) : min(c, 1.0); }

// Encoding here rather than in an sRGB attachment rounds alike on every driver.
// The polynomial is within 0.003 of an 8-bit step of the curve, at a fraction of pow's cost.
vec3 encodeSRGB(vec3 c) {
    vec3 t = sqrt(sqrt(clamp(c, 0.0, 1.0)));
    vec3 curve = ((((-0.0653113 * t + 0.2806932) * t - 0.5669759) * t + 1.2494963) * t + 0.1635862) * t - 0.0614941;
    return mix(curve, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

// toHalf gives a finite value that a half float holds exactly. A pixel is then
// the same whether or not it passes through the HDR target.
vec3 toHalf(vec3 c) {
    c = mix(vec3(0), min(c, HALF_MAX), greaterThan(c, vec3(0))); // NaN is not greater
    return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u);
}
