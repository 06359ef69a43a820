/* What the JPEG reader and writer share: libjpeg's errors, which must not return, caught with setjmp. */
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "image/codecs.h"

#define TW_JPEG_NOTE_PREFIX TW_NOTE_KEY ":" /* starts the comment that holds the note */

typedef struct tw_jpeg_trap {
    struct jpeg_error_mgr manager;
    jmp_buf failed;
} tw_jpeg_trap;

/* Errors, and the warnings that mean lost pixels, will jump to `failed`. Nothing is printed. */
struct jpeg_error_mgr *tw_jpeg_trap_init(tw_jpeg_trap *trap);
