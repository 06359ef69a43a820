/* Pictures and outside tools for the image tests. */
#pragma once

#include "image/image.h"
#include "tests/support/support.h"

/* Gradients with noise on top, different in every channel, from 0 to 1. */
tw_image make_picture(int width, int height, int channels, tw_sample_type type);

tw_image load_picture(const char *path);
float sample_of(const tw_image *image, int x, int y, int channel); /* linear */

/* The largest difference of any sample, relative where the samples are above 1. Equal NaNs do not differ. */
double largest_difference(const tw_image *a, const tw_image *b);

/* Runs a shell command in the scratch folder, and skips the test if the tool is not installed. */
__attribute__((format(printf, 1, 2))) void run_tool(const char *format, ...);

const char *save_bytes(const char *name, tw_bytes bytes); /* frees them, and returns the scratch path */
