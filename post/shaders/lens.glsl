// Where a pixel's light comes from. Switches: FRINGE; DISTORTION, which is 1 for barrel and -1 for pincushion.

uniform vec2 lens;  // the angle, or for pincushion its tangent, to a unit of radius; and the scale that follows
uniform vec2 fringe; // how far green and blue shrink, to a unit of radius squared
uniform float vignette;

// tan(x) / x from x squared, by Lambert's continued fraction: no root, and exact at the centre.
vec3 tan_over_x(vec3 x2) { return (945.0 + x2 * (x2 - 105.0)) / (945.0 + x2 * (15.0 * x2 - 420.0)); }

// Fringe and distortion both move light along the radius. For red, green and blue: by what factor.
vec3 stretch(vec2 from_centre) {
    float r2 = dot(from_centre, from_centre);
    vec3 s = vec3(1.0);
    if (FRINGE == 1) s.gb -= fringe * r2;
    const float short_of_pole = 1.55 * 1.55;
    if (DISTORTION == 1) s *= tan_over_x(min(s * s * (r2 * lens.x * lens.x), short_of_pole)) * lens.y;
    if (DISTORTION == -1) {
        float r = max(sqrt(r2), 1e-6);
        s = atan(s * (r * lens.x)) * (lens.y / r);
    }
    return s;
}

float vignette_at(vec2 from_centre) {
    float t = clamp(4.0 * dot(from_centre, from_centre) - 0.4, 0.0, 1.0);
    return 1.0 - vignette * t * t * (3.0 - 2.0 * t);
}
