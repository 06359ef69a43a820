// Draws the finished picture, whose top row comes first, upright into the viewport.

#ifdef VERTEX
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    uv = vec2(corner.x, 1.0 - corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
#else
layout(binding = 0) uniform sampler2D picture;
in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = textureLod(picture, uv, 0.0); }
#endif
