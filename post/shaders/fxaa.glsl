// FXAA as a pass of its own.
#include "fxaa_edge.glsl"

void main() {
    ivec2 pixel = strip_top();
    vec2 north = sides(pixel - ivec2(0, 1)), level = sides(pixel);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec2 south = sides(pixel + ivec2(0, 1));
        emit(pixel, smooth_edge(pixel, north, south));
        north = level, level = south;
    }
}
