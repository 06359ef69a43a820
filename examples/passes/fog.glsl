// Distance fog. It leaves the sky alone, and so does nothing to a picture that has no depth.
#pragma tonewire place before_tonemap
#pragma tonewire float reach = 30 [1, 1000] m      // The distance at which half of the light is fog.
#pragma tonewire rgb color = 0.2, 0.24, 0.3 [0, 4] // The fog's own light.

vec4 shade(vec2 uv) {
    vec4 c = tw_color(uv);
    float distance = tw_distance(uv);
    return distance < TW_SKY ? vec4(mix(color, c.rgb, exp2(-distance / reach)), c.a) : c;
}
