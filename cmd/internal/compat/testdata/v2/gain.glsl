vec4 gain(vec4 c) { return c * (1.0 + rc_param(0)); }
