// From scene light to the stored pixel.

// neutral is the Khronos PBR Neutral tone curve.
vec3 neutral(vec3 c) {
    const float knee = 0.76, desaturation = 0.15;
    float low = min(c.r, min(c.g, c.b));
    c -= low < 0.08 ? low - 6.25 * low * low : 0.04;
    float peak = max(c.r, max(c.g, c.b));
    if (peak < knee) return c;
    float top = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(top), c * (top / peak), 1.0 / (desaturation * (peak - top) + 1.0));
}

vec3 toneCurve(vec3 c) { return NEUTRAL ? neutral(c) : min(c, 1.0); }

// Encoding here rather than in an sRGB attachment rounds alike on every driver.
vec3 encodeSRGB(vec3 c) {
    return mix(1.055 * pow(max(c, 1e-9), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

// toHalf gives a finite value that a half float holds exactly. A pixel is then
// the same whether or not it passes through the HDR target.
vec3 toHalf(vec3 c) {
    c = mix(vec3(0), min(c, HALF_MAX), greaterThan(c, vec3(0))); // NaN is not greater
    return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u);
}
