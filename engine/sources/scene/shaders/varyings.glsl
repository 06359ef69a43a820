// What mesh.glsl hands to the fragment shaders.

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#if SHADED || MASKED
layout(location = 0) VARYING vec4 v_uv;
layout(location = 1) VARYING vec4 v_color;
#endif
#if SHADED
layout(location = 2) VARYING vec3 v_position;
layout(location = 3) VARYING vec3 v_normal;
layout(location = 4) VARYING vec3 v_moved; // from here to where this point was a frame ago
#endif
#if TANGENTS
layout(location = 5) VARYING vec4 v_tangent;
#endif
