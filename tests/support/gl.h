/* OpenGL for tests. $TONEWIRE_TEST_DEVICE chooses the device, as --device does. */
#pragma once

#include "post/texture.h"
#include "tests/support/support.h"

/* The program's one device, made on first use. Its context is current, and any OpenGL error ends the test. */
tw_device *test_device(void);

/* Fills `texture`, which may be empty, from rows of floats with 1 to 4 channels. */
void test_upload(tw_texture *texture, GLenum format, int width, int height, int channels,
                 const float *pixels);

/* A texture's level 0 as RGBA of GL_FLOAT or GL_UNSIGNED_BYTE, from malloc. */
void *test_download(GLuint texture, GLenum type);
