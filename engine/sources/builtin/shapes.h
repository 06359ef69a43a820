/* Solids and sheets for the builder. */
#pragma once

#include "engine/sources/builtin/builder.h"

/* Flat, with its corners anticlockwise. */
void tw_build_quad(tw_builder *b, vec3s p0, vec3s p1, vec3s p2, vec3s p3);

/* The same, showing its pattern once, from the first corner. */
void tw_build_panel(tw_builder *b, vec3s p0, vec3s p1, vec3s p2, vec3s p3);

/* Facing up, and facing +z. */
void tw_build_floor(tw_builder *b, float x0, float x1, float z0, float z1, float y);
void tw_build_wall(tw_builder *b, float x0, float x1, float y0, float y1, float z);

void tw_build_box(tw_builder *b, vec3s min, vec3s max);

/* Turns a profile of (radius, height) about the vertical. It runs upwards on the outside. */
void tw_build_lathe(tw_builder *b, vec3s base, const vec2s *profile, int count, int sides);
#define TW_LATHE(b, base, sides, ...)                                                                        \
    tw_build_lathe(b, base, (const vec2s *)(const float[]){__VA_ARGS__},                                     \
                   sizeof((const float[]){__VA_ARGS__}) / (sizeof(vec2s)), sides)

void tw_build_ball(tw_builder *b, vec3s centre, float radius, int sides);

/* Open at both ends. */
void tw_build_rod(tw_builder *b, vec3s from, vec3s to, float radius, int sides);

/* A wire that hangs `sag` below the middle of its span, and the point a share `t` along it. */
void tw_build_wire(tw_builder *b, vec3s from, vec3s to, float sag, float radius);
vec3s tw_wire_point(vec3s from, vec3s to, float sag, float t);

/* The sides of a tapering prism, each a panel. Both ends are (radius, height). */
void tw_build_shade(tw_builder *b, vec3s base, vec2s low, vec2s high, int sides);

/* A palm frond that leaves `root` in a direction, and droops under its own weight. */
void tw_build_frond(tw_builder *b, vec3s root, vec3s direction, float length);

/* An ellipsoid of sprays of leaves, each `size` across, in shades of the current colour. */
void tw_build_foliage(tw_builder *b, vec3s centre, vec3s radii, int sprays, float size);
