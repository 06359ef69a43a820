// A level sheet of water: the mirror image above, and the bed below, both bent by ripples.
#include "color.glsl"
#include "light.glsl"
#include "maps.glsl"
#include "outputs.glsl"

layout(binding = 19) uniform sampler2D opaque;
layout(binding = 20) uniform sampler2D opaque_depth;
layout(binding = 21) uniform sampler2D mirror;
layout(binding = 22) uniform sampler2D mirror_depth;

// Two layers drift across each other. Their speeds are whole tiles an hour, when `time` wraps.
void ripples(vec2 at, out vec4 first, out vec4 second) {
    at *= material.uv_rows[2 * normal_map_slot].x;
    first = texture(normal_map, at + time * vec2(0.02, 0.035));
    second = texture(normal_map, at.yx * 1.37 - time * vec2(0.03, 0.015));
}

vec3 bed_at(vec2 uv) {
    vec4 world = unproject(uv, textureLod(opaque_depth, uv, 0.0).r);
    return world.xyz / max(world.w, 1e-9);
}

void main() {
    vec4 first, second;
    ripples(v_position.xz, first, second);
    vec2 slope = (first.xy + second.yx - 1.0) * material.normal_scale;
    vec3 normal = normalize(vec3(slope.x, 1.0, slope.y)), to_eye = towards_eye(v_position);

    // The slope across and along the view. A grazing ray is bent up and down far more than sideways.
    vec2 uv = gl_FragCoord.xy / view.size, along = normalize(to_eye.xz + 1e-6);
    vec2 bend = vec2(dot(slope, vec2(along.y, -along.x)) * view.size.y / view.size.x, dot(slope, along));
    vec2 mirrored = clamp(uv + bend * vec2(0.5, 1.0), view.copied.xy, view.copied.zw);
    vec3 above = textureLod(mirror, mirrored, 0.0).rgb;

    // Shallow water bends little, and nothing that stands out of the water may be seen through it.
    vec3 straight = bed_at(uv);
    vec2 bent = clamp(uv + bend * 2.5 * to_eye.y * min(v_position.y - straight.y, 0.5), view.copied.xy, view.copied.zw);
    vec3 bed = bed_at(bent);
    if (bed.y > v_position.y) bent = uv, bed = straight;
    float depth = clamp(v_position.y - bed.y, 0.0, 100.0);
    ripples(bed.xz * 1.5, first, second);
    float caustics = mix(1.0, 0.65 + 2.2 * first.a * second.a, min(2.0 * depth, 1.0));

    // Light goes down to the bed, and comes back up along the refracted ray.
    float path = depth * (1.0 + inversesqrt(1.0 - (1.0 - to_eye.y * to_eye.y) / (1.33 * 1.33)));
    vec3 murk = material.base_color.rgb * ambient(surroundings(v_position, vec3(0.0, 1.0, 0.0)), vec3(0.0, 1.0, 0.0));
    vec3 below = mix(murk, textureLod(opaque, bent, 0.0).rgb * caustics, exp(-absorption * path));

    // Schlick's curve has a fifth power. This one gives a pool the mirror that the eye remembers.
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = mix(0.03, 1.0, grazing * grazing * grazing);
    vec3 color = mix(below, above, fresnel);
    out_color = vec4(safe(hazed(color, v_position, 1.0)), 1.0);

    // The eye follows the mirror image, which lies far behind the surface, so the motion does too. That is
    // wrong for the bed by as much, and history is trusted less where the bed is most of what is seen.
    vec2 slip = previous_pixel(unproject(uv, textureLod(mirror_depth, mirrored, 0.0).r)) -
                previous_pixel(unproject(uv, gl_FragCoord.z));
    slip = length(slip) > 0.01 ? clamp(slip, -view.size, view.size) : vec2(0.0);
    float of_bed = 1.0 - luma(above) * fresnel / max(luma(color), 1e-9), rippling = elapsed > 0.0 ? 0.15 : 0.0;
    out_motion = vec4(slip, 0.0, 1.0);
    out_reactive = vec4(min(rippling + 0.3 * of_bed * of_bed * length(slip), 0.7));
}
