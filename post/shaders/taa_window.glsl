// The statistics of a 3x3 neighbourhood, kept row by row as a thread walks down its strip.
#include "taa_frame.glsl"

// Squeezes HDR so that one bright sample cannot dominate (Karis, "High Quality Temporal Supersampling").
vec3 pack(vec3 c) { return c * (1.0 / (1.0 + luma(c))); }
vec3 unpack(vec3 c) { return c * (1.0 / max(1.0 - luma(c), 0.001)); }

vec3 to_ycocg(vec3 c) {
    float magenta = 0.25 * (c.r + c.b), green = 0.5 * c.g;
    return vec3(green + magenta, 0.5 * (c.r - c.b), green - magenta);
}

vec3 from_ycocg(vec3 c) { return vec3(c.x - c.z + c.y, c.x + c.z, c.x - c.z - c.y); }

// Of one pixel, or several merged.
struct Window {
    vec3 sum, squares; // of YCoCg(pack(colour))
    vec4 low, high;    // of the same, and of alpha
    float brightest;   // luma
    float depth;       // the nearest, and
    ivec2 nearest;     // whose it is
    vec4 centre;       // colour
};

struct Texel {
    float y, co, cg, alpha, luma, depth; // scalars, which shared memory packs without gaps
};

Texel read_texel(ivec2 pixel) {
    vec4 c = color_at(pixel);
    vec3 v = to_ycocg(pack(c.rgb));
    return Texel(v.x, v.y, v.z, c.a, luma(c.rgb), depth_at(pixel));
}

#include "tile.glsl"

Window window_of_pixel(ivec2 pixel) {
    Texel t = texel_at(pixel);
    vec4 v = vec4(t.y, t.co, t.cg, t.alpha);
    vec3 color = max(from_ycocg(v.xyz) * (1.0 + t.luma), 0.0);
    return Window(v.xyz, v.xyz * v.xyz, v, v, t.luma, t.depth, pixel, vec4(color, t.alpha));
}

bool is_nearer(float a, float b) { return REVERSED == 1 ? a > b : a < b; }

// Of equal depths, the first wins.
Window merge(Window a, Window b, Window c) {
    Window w = Window(a.sum + b.sum + c.sum, a.squares + b.squares + c.squares, min(min(a.low, b.low), c.low),
                      max(max(a.high, b.high), c.high), max(max(a.brightest, b.brightest), c.brightest), b.depth,
                      b.nearest, b.centre);
    if (HAS_DEPTH == 1 && !is_nearer(b.depth, a.depth)) w.depth = a.depth, w.nearest = a.nearest;
    if (HAS_DEPTH == 1 && is_nearer(c.depth, w.depth)) w.depth = c.depth, w.nearest = c.nearest;
    return w;
}

Window window_of_row(ivec2 pixel) {
    return merge(window_of_pixel(pixel - ivec2(1, 0)), window_of_pixel(pixel), window_of_pixel(pixel + ivec2(1, 0)));
}

uniform float clip_sigma, sharpen;

// Pulls a colour towards the centre of the window's variance box until it is inside (Salvi, "An Excursion in
// Temporal Supersampling").
vec4 clip_to(Window w, vec4 color) {
    vec3 mean = w.sum * (1.0 / 9.0);
    vec3 reach = max(clip_sigma * sqrt(max(w.squares * (1.0 / 9.0) - mean * mean, 0.0)), 1e-4);
    vec3 low = max(mean - reach, w.low.xyz), high = min(mean + reach, w.high.xyz);
    vec3 centre = 0.5 * (low + high), offset = to_ycocg(pack(color.rgb)) - centre;
    float excess = max(max3(abs(offset) / max(0.5 * (high - low), 1e-4)), 1.0);
    return vec4(max(unpack(from_ycocg(centre + offset * (1.0 / excess))), 0.0), clamp(color.a, w.low.a, w.high.a));
}

// Mixes in `share` of the current colour, weighing each side down by its brightness.
vec4 blend_in(vec4 past, vec4 current, float share) {
    float weight = share * (1.0 + luma(past.rgb)), past_weight = (1.0 - share) * (1.0 + luma(current.rgb));
    return mix(past, current, vec4(vec3(weight / (weight + past_weight)), share));
}

void store_resolved(ivec2 pixel, Window w, vec4 color) {
    imageStore(new_history, pixel, round_to_half(color));
    if (SHARPEN == 0) return;
    vec3 p = pack(color.rgb);
    vec3 c = unpack(max(p + sharpen * (p - from_ycocg(w.sum * (1.0 / 9.0))), 0.0));
    // Unpacking has a pole, which would turn a bright hairline into a firefly.
    c *= min(2.0 * max(w.brightest, luma(color.rgb)) / max(luma(c), 1e-20), 1.0);
    imageStore(sharpened, pixel, round_to_half(vec4(min(c, MAX_COLOR), color.a)));
}
