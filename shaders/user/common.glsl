// What every user's shader is given. docs/shaders.md describes each name that begins with rc_.

float rc_time; // main sets it
ivec2 rc_size() { return ivec2(frame.size); }
vec4 rc_param4(int i) { return vec4(rc_param(i), rc_param(i + 1), rc_param(i + 2), rc_param(i + 3)); }
vec3 rc_param3(int i) { return rc_param4(i).xyz; }
vec2 rc_param2(int i) { return rc_param4(i).xy; }
vec3 rc_linear(vec3 c) { return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
