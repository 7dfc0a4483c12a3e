void surface(inout rc_Surface s) { s.color.b = rc_param(0); }
