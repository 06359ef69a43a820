/* FLIP, the perceived difference between two pictures when flipping from one to the other.
 *
 * Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (HPG 2020), and for HDR
 * "Visualizing Errors in Rendered High Dynamic Range Images" (Eurographics 2021). */
#pragma once

#include "image/image.h"

/* Allocates `map` and fills it with each pixel's error, 0..1. With `hdr` that is the largest over a range of
 * exposures which the reference decides; without, colour is clamped to 0..1. */
bool tw_flip(const tw_image *reference, const tw_image *test, double pixels_per_degree, bool hdr,
             tw_image *map, tw_error *error);
