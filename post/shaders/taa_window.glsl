// The statistics of a 3x3 neighbourhood, kept row by row as a thread walks down its strip.
#include "taa_frame.glsl"

// To pack a colour is to divide it by this, so that one bright sample cannot dominate (Karis, "High Quality
// Temporal Supersampling").
float heft(vec3 c) { return fma(c.r, LUMA.r, fma(c.g, LUMA.g, fma(c.b, LUMA.b, 1.0))); }

// To unpack one is to divide it by this.
float headroom(vec3 packed_color) { return max(1.0 - luma(packed_color), 0.001); }

vec3 packed_ycocg(vec3 c) {
    float magenta = c.r + c.b, scale = 1.0 / heft(c);
    return vec3(c.g + 0.5 * magenta, c.r - c.b, c.g - 0.5 * magenta) * (0.5 * scale);
}

vec3 from_ycocg(vec3 c) { return vec3(c.x - c.z + c.y, c.x + c.z, c.x - c.z - c.y); }

// Of one pixel, or several merged.
struct Window {
    vec3 sum, squares; // of packed YCoCg
    vec4 low, high;    // of the same, and of alpha
    float heft;        // the largest
    float depth;       // the nearest, and
    ivec2 nearest;     // whose it is
    vec4 centre;       // colour
};

Window window_of_pixel(ivec2 pixel) {
    vec4 c = color_at(pixel), v = vec4(packed_ycocg(c.rgb), c.a);
    return Window(v.xyz, v.xyz * v.xyz, v, v, heft(c.rgb), depth_at(pixel), pixel, c);
}

bool is_nearer(float a, float b) { return REVERSED == 1 ? a > b : a < b; }

// Of equal depths, the first wins.
Window merge(Window a, Window b, Window c) {
    Window w = Window(a.sum + b.sum + c.sum, a.squares + b.squares + c.squares, min(min(a.low, b.low), c.low),
                      max(max(a.high, b.high), c.high), max(max(a.heft, b.heft), c.heft), b.depth, b.nearest, b.centre);
    if (HAS_DEPTH == 1 && !is_nearer(b.depth, a.depth)) w.depth = a.depth, w.nearest = a.nearest;
    if (HAS_DEPTH == 1 && is_nearer(c.depth, w.depth)) w.depth = c.depth, w.nearest = c.nearest;
    return w;
}

Window window_of_row(ivec2 pixel) {
    return merge(window_of_pixel(pixel - ivec2(1, 0)), window_of_pixel(pixel), window_of_pixel(pixel + ivec2(1, 0)));
}
