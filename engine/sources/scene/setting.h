/* What surrounds a model: sky, haze and water. A built-in scene brings its own; a file gets a plain day. */
#pragma once

/* Colours are radiance, except the sun's, which is irradiance. */
typedef struct tw_sky {
    float zenith[3], horizon[3], ground[3];
    float glow[3]; /* low in the sky on the sun's side */
    float sun[3];
    float sun_azimuth, sun_elevation; /* as for tw_direction */
} tw_sky;

typedef struct tw_clouds {
    int image; /* tiles; density is in red, and finer detail in green. TW_NONE for a clear sky */
    float cover, lit[3], shaded[3];
} tw_clouds;

typedef struct tw_setting {
    tw_sky sky;
    float haze;        /* extinction per metre */
    float lamp_radius; /* softens the falloff close to a lamp */
    tw_clouds clouds;

    /* One level sheet. Its normal map has caustics in alpha. The mirror image leaves out the primitives that
     * lie wholly below `height` and clips none, so none may cross it. */
    struct {
        int material; /* or TW_NONE */
        float height;
        float absorption[3]; /* per metre */
    } water;

    /* Above 0, light is baked over the model's bounds, in cells this wide (volume.h). */
    float cell_size;
} tw_setting;
