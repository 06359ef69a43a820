// Colour arithmetic that every pass shares. Colour is linear Rec.709.

const float MAX_COLOR = 60000.0; // fits a half float

float luma(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
float min3(vec3 c) { return min(c.r, min(c.g, c.b)); }
float max3(vec3 c) { return max(c.r, max(c.g, c.b)); }

// NaN fails the comparison and so becomes 0; what min and max do with it is left to the driver.
vec4 safe(vec4 c) { return mix(vec4(0.0), min(c, vec4(vec3(MAX_COLOR), 1.0)), greaterThan(c, vec4(0.0))); }
vec3 safe(vec3 c) { return safe(vec4(c, 0.0)).rgb; }

vec3 srgb_encode(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 srgb_decode(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// Drivers truncate when they store a half float, and in a history that bias adds up. This rounds instead.
vec4 round_to_half(vec4 c) { return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u); }
