// Counts every pixel of a region into the cells of the scopes' picture. See post/scopes.h.
#include "target.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Cells { uint cells[]; };

void count(int x, float level) { atomicAdd(cells[(SIZE - 1 - int(level * float(SIZE - 1) + 0.5)) * WIDTH + x], 1u); }

// A region narrower than the panel keeps its own columns.
int column(int x, int width) { return x * min(width, region.z) / region.z; }

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(p, region.zw))) return;
    vec3 c = clamp(look(read_target(p)), 0.0, 1.0);
    float y = min(luma(c), 1.0);
    count(column(p.x, SIZE), y);
    for (int i = 0; i < 3; i++) count(PARADE_X + i * PARADE_WIDTH + column(p.x, PARADE_WIDTH), c[i]);

    // The small bias keeps greys, which lie on the border of four cells, in one of them.
    vec2 chroma = clamp((c.br - y) / vec2(1.8556, 1.5748) + 0.5001, 0.0, 1.0);
    count(VECTORSCOPE_X + int(chroma.x * float(SIZE - 1) + 0.5), chroma.y);
}
