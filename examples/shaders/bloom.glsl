// Bloom: light above a threshold spreads to the pixels around it.
//
//     rendercap view model.glb --post bloom.glsl

const float THRESHOLD = 1.0, STRENGTH = 0.6;
const float RADIUS = 0.03; // of the frame's height
const int TAPS = 48;

vec4 post(ivec2 pixel) {
    vec3 glow = vec3(0);
    float total = 0.0, radius = RADIUS * float(rc_size().y);
    // A spiral at the golden angle covers the disc evenly. Each pixel turns it, which trades rings for grain.
    float turn = 6.2832 * fract(dot(vec2(pixel), vec2(0.754878, 0.56984)));
    for (int i = 0; i < TAPS; i++) {
        float along = (float(i) + 0.5) / float(TAPS), angle = turn + 2.39996 * float(i), weight = 1.0 - along;
        ivec2 tap = pixel + ivec2(round(radius * along * vec2(cos(angle), sin(angle))));
        glow += weight * max(rc_color(tap).rgb - THRESHOLD, 0.0);
        total += weight;
    }
    return rc_color(pixel) + vec4(STRENGTH * glow / total, 0);
}
