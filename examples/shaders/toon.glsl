// A toon material: light falls in bands, and the silhouette is inked.
//
//     rendercap view model.glb --shader toon.glsl

void surface(inout rc_Surface s) {
    float bands = rc_param(0) > 0.0 ? rc_param(0) : 4.0;

    // Measure the light on a white, matte copy, so that the bands do not follow the texture.
    rc_Surface white = s;
    white.color = vec4(1), white.metallic = 0.0, white.roughness = 1.0;
    float light = dot(rc_shade(white), vec3(0.2126, 0.7152, 0.0722));

    float ink = smoothstep(0.2, 0.3, dot(s.normal, s.toEye));
    s.color.rgb *= ink * ceil(light * bands) / bands;
    s.unlit = true;
}
