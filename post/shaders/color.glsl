// Colour arithmetic that every pass shares. Colour is linear Rec.709.

const float MAX_COLOR = 60000.0; // fits a half float
const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

float luma(vec3 c) { return dot(c, LUMA); }
float min3(vec3 c) { return min(c.r, min(c.g, c.b)); }
float max3(vec3 c) { return max(c.r, max(c.g, c.b)); }

// Of a NaN and a number, max gives the number, as IEEE 754 has it; so it must come first.
vec4 safe(vec4 c) { return vec4(min(max(c.rgb, 0.0), MAX_COLOR), min(max(c.a, 0.0), 1.0)); }
vec3 safe(vec3 c) { return safe(vec4(c, 0.0)).rgb; }

vec3 srgb_encode(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 srgb_decode(vec3 c) {
    return mix(pow(c * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4)), c * (1.0 / 12.92), lessThanEqual(c, vec3(0.04045)));
}

// Drivers truncate when they store a half float, and in a history that bias adds up. This rounds instead.
vec4 round_to_half(vec4 c) { return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u); }
