#include "tests/taa/sequences.h"

#include <math.h>
#include <stdbool.h>

static bool on_stripe(float distance, float spacing, float width) {
    return distance - spacing * floorf(distance / spacing) < width;
}

static point backdrop(float red, float green, float blue) {
    return (point){{red, green, blue}, 0.8f, {0, 0}};
}

static point lit(point p, float light) {
    for (int c = 0; c < 3; c++)
        p.color[c] *= light;
    return p;
}

/* `x` and `y` are from the disc's centre. */
static point with_disc(point behind, float x, float y, float right, float down) {
    if (x * x + y * y > 18 * 18) return behind;
    return on_stripe(x + 0.45f * y, 8, 4) ? (point){{0.9f, 0.1f, 0.05f}, 0.3f, {-right, -down}}
                                          : (point){{0.05f, 0.2f, 0.7f}, 0.3f, {-right, -down}};
}

point disc_over_hairlines(float x, float y, int frame) {
    point p = on_stripe(y + 0.155f * x, 9, 0.7f) ? backdrop(3, 2.6f, 2)
                                                 : backdrop(0.3f * x / WIDTH, 0.3f * y / HEIGHT, 0.15f);
    return with_disc(p, x - 28 - 2.146f * frame, y - 26 - 0.327f * frame, 2.146f, 0.327f);
}

/* A wall of smooth texture, with a checker on its right and wires in front. */
static point yard(float x, float y) {
    if (on_stripe(x + 0.06f * y, 13.3f, 0.3f)) return (point){{0.02f, 0.02f, 0.03f}, 0.7f, {0, 0}};
    if (on_stripe(y - 0.37f * x, 23.1f, 0.6f)) return (point){{0.9f, 0.8f, 0.6f}, 0.7f, {0, 0}};
    if (x > 70 && on_stripe(x + 0.2f * y, 11, 5.5f) != on_stripe(y - 0.2f * x, 11, 5.5f))
        return backdrop(0.08f, 0.1f, 0.06f);
    return lit(backdrop(0.4f, 0.33f, 0.25f), 1 + 0.3f * sinf(0.9f * x + 0.3f * y) * sinf(0.7f * y));
}

point disc_over_grille(float x, float y, int frame) {
    point p = on_stripe(x - 0.41f * y, 7.7f, 0.45f) || on_stripe(y + 0.03f * x, 12.4f, 0.8f)
                  ? backdrop(0.9f, 1.4f, 1.6f)
                  : backdrop(0.2f, 0.05f + 0.1f * x / WIDTH, 0.04f);
    return with_disc(p, x - 100 + 1.37f * frame, y - 10 - 1.11f * frame, -1.37f, 1.11f);
}

point disc_over_fence(float x, float y, int frame) {
    return with_disc(yard(x, y), x - 135 + 3.6f * frame, y - 50 + 0.8f * frame, -3.6f, -0.8f);
}

point slow_pan(float x, float y, int frame) {
    const float right = 0.17f, down = 0.06f;
    point p = yard(x + right * (frame - CHANGE_FRAME), y + down * (frame - CHANGE_FRAME));
    p.motion[0] = right;
    p.motion[1] = down;
    return p;
}

point light_switched_on(float x, float y, int frame) {
    return lit(yard(x, y), frame < CHANGE_FRAME ? 0.4f : 1);
}

point light_switched_off(float x, float y, int frame) {
    return lit(yard(x, y), frame < CHANGE_FRAME ? 1 : 0.6f);
}

point hairlines_dimmed(float x, float y, int frame) {
    return lit(disc_over_hairlines(x, y, -100), frame < CHANGE_FRAME ? 1 : 0.3f);
}

point moving_shadow(float x, float y, int frame) {
    float across = x + 0.3f * y - 1.3f * frame;
    return lit(yard(x, y), across > 10 && across < 45 ? 0.35f : 1);
}

point shadow_at_rest(float x, float y, int frame) {
    (void)frame;
    return moving_shadow(x, y, LAST_FRAME);
}

point bright_wire_moving(float x, float y, int frame) {
    float across = x + 0.15f * y - 20 - 1.7f * frame;
    return across > 0 && across < 0.5f ? (point){{8, 8, 8}, 0.3f, {-1.7f, 0}} : backdrop(0.05f, 0.05f, 0.05f);
}

point small_lights(float x, float y, int frame) {
    (void)frame;
    return on_stripe(x, 7.31f, 0.6f) && on_stripe(y, 6.17f, 0.6f) ? backdrop(8, 8, 8)
                                                                  : backdrop(0.05f, 0.05f, 0.05f);
}

point small_lights_panned(float x, float y, int frame) {
    const float motion[2] = {-0.37f, -0.13f};
    point p = small_lights(x + motion[0] * (float)frame, y + motion[1] * (float)frame, frame);
    p.motion[0] = motion[0], p.motion[1] = motion[1];
    return p;
}
