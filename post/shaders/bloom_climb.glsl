// Bloom's way up through all its small levels at once: on a GPU, a dispatch would cost more than any of them does.
// For its own tile of the largest, each group works out the window that it needs of every other, in shared memory.
#include "bloom_boxes.glsl"
#include "bloom_tent.glsl"

const int SIDE = 16; // of a tile. The windows are smaller, so a thread has at most one pixel of each
layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(binding = 1) uniform sampler2D levels[7]; // from the largest. The smallest is made here, from `source`
layout(binding = 0) writeonly uniform image2D target;
uniform int count;
uniform vec4 shapes[8]; // each level's size; and how far, in uv, its window reaches past the tile

shared vec4 windows[2][SIDE][SIDE];
int smaller; // the last step's window: which one holds it, and
ivec2 smaller_first, smaller_last; // its corners

vec3 smaller_at(int x, int y) { return windows[smaller][y][x].rgb; }

vec3 tap_smaller(vec2 position) {
    position = clamp(position - 0.5, vec2(smaller_first), vec2(smaller_last)) - vec2(smaller_first);
    ivec2 low = ivec2(position), high = min(low + 1, smaller_last - smaller_first);
    vec2 f = position - vec2(low);
    return mix(mix(smaller_at(low.x, low.y), smaller_at(high.x, low.y), f.x),
               mix(smaller_at(low.x, high.y), smaller_at(high.x, high.y), f.x), f.y);
}

vec3 halved(ivec2 pixel) {
    mat2x3 middle = outer_row(pixel, 0);
    return mean_of_boxes(inner_row(pixel, -1) + inner_row(pixel, 1),
                         outer_boxes(outer_row(pixel, -2), middle) + outer_boxes(middle, outer_row(pixel, 2)));
}

void main() {
    ivec2 thread = ivec2(gl_LocalInvocationID.xy), corner = ivec2(gl_WorkGroupID.xy) * SIDE;
    // The tile's outer pixels' centres, widened against rounding.
    vec2 low = (vec2(corner) + 0.25) / shapes[0].xy, high = (vec2(corner + SIDE) - 0.25) / shapes[0].xy;
    for (int i = count - 1; i >= 0; i--) {
        vec2 size = shapes[i].xy, reach = shapes[i].zw;
        ivec2 first = ivec2(max(ceil((low - reach) * size - 0.5), 0.0));
        ivec2 last = ivec2(min((high + reach) * size - 0.5, size - 1.0));
        ivec2 pixel = first + thread;
        bool inside = all(lessThanEqual(pixel, last));
        vec3 c = vec3(0.0);
        if (inside) c = i == count - 1 ? halved(pixel) : texelFetch(levels[i], pixel, 0).rgb;
        barrier();
        if (inside && i < count - 1) c = blend_up(c, pixel, shapes[i + 1].xy / size);
        if (inside && i == 0) imageStore(target, pixel, round_to_half(vec4(c, 1.0)));
        windows[i & 1][thread.y][thread.x].rgb = c;
        smaller = i & 1, smaller_first = first, smaller_last = last;
    }
}
