// What the renderer hands to every shader. blocks.h has the same layouts and binding points.

layout(std140, binding = 0) uniform Lighting {
    mat4 shadow_matrix;
    vec4 harmonics[9];
    vec3 sun_direction;
    float shadow_texel;
    vec3 sun_color;
    float sky_gain;
    vec3 haze_color;
    float haze;
    vec3 volume_origin;
    float volume_cell;
    vec3 volume_scale;
    float lamp_gain;
    vec3 cloud_lit;
    float cloud_cover;
    vec3 cloud_shaded;
    float emissive_gain;
    vec3 absorption;
    float lamp_radius;
    vec2 sky_turn;
    float time, elapsed;
};

layout(std140, binding = 1) uniform View {
    mat4 to_clip, from_clip, previous_to_clip;
    vec4 eye, copied;
    vec2 size, jitter;
    float mip_bias;
    int coverage_samples;
} view;

layout(std140, binding = 2) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    vec3 f0;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 absorption;
    float thickness;
    float roughness, normal_scale, occlusion_strength, transmission;
    float coat, coat_roughness, coat_normal_scale, ior;
    float alpha_cutoff;
    bool glossiness;
    vec4 uv_rows[28];
} material;

struct Lamp {
    vec3 position;
    float inverse_range2;
    vec3 color;
    float cone_scale;
    vec3 axis;
    float cone_offset;
};

layout(std140, binding = 3) uniform Item {
    mat4 world, previous_world;
    int first_delta, vertex_count, target_count, first_weight;
    int first_joint, previous_pose, lamp_count, faceted;
    Lamp lamps[64];
} item;

const float PI = 3.14159265;

// A direction in the world, as the turned sky knows it.
vec3 to_sky(vec3 d) { return vec3(sky_turn.x * d.x + sky_turn.y * d.z, d.y, sky_turn.x * d.z - sky_turn.y * d.x); }
