// How a surface reflects: glTF's metallic-roughness model, under optional layers of sheen and clear coat.
#include "blocks.glsl"
#include "color.glsl"

// One layer of microfacets.
struct Gloss {
    vec3 normal, f0;
    float f90, roughness;
};

struct Surface {
    vec3 position, to_eye;
    vec3 smooth_normal; // without the normal map
    vec3 diffuse, sheen;
    float sheen_roughness, occlusion;
    Gloss gloss, coat; // the coat's f90 is its weight
};

float fifth_power(float x) { return x * x * x * x * x; }

// GGX, with Hammon's fit of Smith's visibility ("PBR Diffuse Lighting for GGX+Smith Microsurfaces").
// Times pi and the cosine.
vec3 highlight(Gloss g, vec3 to_light, vec3 to_eye, vec3 halfway) {
    float nl = max(dot(g.normal, to_light), 0.0), nv = max(dot(g.normal, to_eye), 1e-3);
    float nh = clamp(dot(g.normal, halfway), 0.0, 1.0), alpha = g.roughness * g.roughness;
    float d = nh * nh * (alpha * alpha - 1.0) + 1.0;
    float lobe = 0.5 * alpha * alpha / (d * d * mix(2.0 * nl * nv, nl + nv, alpha));
    return mix(g.f0, vec3(g.f90), fifth_power(1.0 - dot(to_light, halfway))) * (lobe * nl);
}

// The share of even light that the layer reflects, by Karis's fit ("Physically Based Shading on Mobile").
// What that leaves to scatter between the facets is given back, or a rough metal would be far too dark.
vec3 reflectance(Gloss g, vec3 to_eye) {
    vec4 r = g.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float a = min(r.x * r.x, exp2(-9.28 * max(dot(g.normal, to_eye), 0.0))) * r.x + r.y;
    vec3 once = g.f0 * (r.z - 1.04 * a) + g.f90 * max(r.w + 1.04 * a, 0.0);
    return min(once * (1.0 + g.f0 * (1.0 / (r.z + r.w) - 1.0)), 1.0);
}

// Estevez and Kulla's fibres ("Production Friendly Microfacet Sheen BRDF"), with Neubelt and Pettineo's
// visibility. Times pi and the cosine.
vec3 sheen_highlight(Surface s, float nl, vec3 halfway) {
    float nv = max(dot(s.gloss.normal, s.to_eye), 1e-3), nh = dot(s.gloss.normal, halfway);
    float power = 0.5 / (s.sheen_roughness * s.sheen_roughness);
    return s.sheen * ((1.0 + power) * pow(max(1.0 - nh * nh, 1e-6), power) * nl / (4.0 * (nl + nv - nl * nv)));
}

// A fit of that lobe's integral.
vec3 sheen_reflectance(Surface s) {
    float nv = max(dot(s.gloss.normal, s.to_eye), 0.0), r = s.sheen_roughness;
    return s.sheen * min((1.27 - 0.72 * r) * exp2(-nv * (0.93 + 1.42 / r)), 1.0);
}

// What the base gives, as seen through the layers over it, with what they give themselves.
vec3 layered(Surface s, vec3 base, vec3 sheen, vec3 coat) {
    if (SHEEN != 0) base = base * (1.0 - max3(sheen_reflectance(s))) + sheen;
    if (COATED != 0) base = base * (1.0 - reflectance(s.coat, s.to_eye)) + coat;
    return base;
}

// The radiance towards the eye, for a unit of irradiance from one direction.
vec3 reflected(Surface s, vec3 to_light) {
    vec3 sum = to_light + s.to_eye, halfway = sum * inversesqrt(max(dot(sum, sum), 1e-8));
    float nl = max(dot(s.gloss.normal, to_light), 0.0);
    vec3 base = s.diffuse * nl + highlight(s.gloss, to_light, s.to_eye, halfway);
    return layered(s, base, sheen_highlight(s, nl, halfway), highlight(s.coat, to_light, s.to_eye, halfway)) / PI;
}
