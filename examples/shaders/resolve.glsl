// The textbook TAA resolve: history is clamped to the colours around the pixel, and blended in.
//
//     rendercap capture model.glb --orbit --frames 30 --resolve resolve.glsl --reference 16 -o out/score

vec4 resolve(ivec2 pixel) {
    vec4 current = rc_color(pixel), low = current, high = current;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            vec4 c = rc_color(pixel + ivec2(x, y));
            low = min(low, c), high = max(high, c);
        }
    return mix(clamp(rc_history(pixel), low, high), current, 0.125);
}
