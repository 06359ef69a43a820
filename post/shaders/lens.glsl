// Where a pixel's light comes from. Switch: DISTORTION, which is 1 for barrel and -1 for pincushion.

uniform float lens_theta, lens_sigma, lens_zoom;
uniform float fringe, vignette;

// tan(x) / x from x squared, by Lambert's continued fraction: no root, and exact at the centre.
float tan_over_x(float x2) { return (945.0 + x2 * (x2 - 105.0)) / (945.0 + x2 * (15.0 * x2 - 420.0)); }

vec2 distort(vec2 uv) {
    if (DISTORTION == 0) return uv;
    vec2 v = (uv - 0.5) * lens_zoom;
    if (DISTORTION == 1) {
        const float short_of_pole = 1.55 * 1.55;
        return 0.5 + v * (tan_over_x(min(dot(v, v) * (lens_theta * lens_theta), short_of_pole)) * (lens_theta / lens_sigma));
    }
    float r = max(length(v), 1e-6);
    return 0.5 + v * (atan(r * lens_sigma) / (r * lens_theta));
}

// The step from red's position to green's, and from green's to blue's.
vec2 fringe_step(vec2 uv) {
    vec2 q = 2.0 * uv - 1.0;
    return q * (dot(q, q) * fringe * (-0.05 / 3.0));
}

float vignette_at(vec2 uv) {
    vec2 q = 2.0 * uv - 1.0;
    return 1.0 - vignette * smoothstep(0.4, 1.4, dot(q, q));
}
