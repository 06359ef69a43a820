// 32 well-mixed bits from a pixel and a seed. The mixer is Wellons's lowbias32.
uint hash(ivec2 pixel, uint seed) {
    uint h = uint(pixel.x + (pixel.y << 16)) + seed * 0x9e3779b9u;
    h = (h ^ (h >> 16)) * 0x7feb352du;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    return h ^ (h >> 16);
}

// Two independent values in -0.5..0.5.
vec2 noise(ivec2 pixel, uint seed) {
    uint h = hash(pixel, seed);
    return vec2(ivec2(h & 0xffffu, h >> 16)) * (1.0 / 65535.0) - 0.5;
}
