// Where the camera's movement alone says that a pixel was last frame.

uniform mat4 reprojection; // from tw_reprojection

// In pixels of the scene. `depth` is as the renderer stored it. What lay behind the camera goes far off screen.
vec2 camera_motion(mat4 matrix, ivec2 pixel, float depth) {
    vec2 position = vec2(pixel) + 0.5;
    vec4 change = matrix * vec4(position, clamp(depth, 0.0, 1.0), 1.0);
    return change.w > -1.0 ? (change.xy - position * change.w) / (1.0 + change.w) : vec2(60000.0);
}

vec2 camera_motion(ivec2 pixel, float depth) { return camera_motion(reprojection, pixel, depth); }
