// Shows how the picture would be cropped for a wider screen.
#pragma tonewire place after_tonemap
#pragma tonewire float aspect = 2.39 [1, 4]       // Width over height of what stays.
#pragma tonewire choice bars = black [black, dim] // What the rest looks like.

vec4 shade(vec2 uv) {
    vec4 c = tw_color(uv);
    bool outside = abs(uv.y - 0.5) > 0.5 * tw_size.x / (aspect * tw_size.y);
    return outside ? vec4(c.rgb * (bars == bars_dim ? 0.1 : 0.0), c.a) : c;
}
