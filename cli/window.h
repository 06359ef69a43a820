/* `--window`: the live picture on the desktop, steered by the mouse. Main thread only, and one at a time. */
#pragma once

#include "tonewire/engine.h"

typedef struct tw_window tw_window;

/* Opens a window and makes its OpenGL 4.5 context current. A size of 0 is the default, 1280x720. */
tw_window *tw_window_open(int width, int height, tw_error *error);
tw_gl_function tw_window_loader(const char *name);

/* Call between ticks. Passes input to the engine and shows its newest picture. Never waits for the display.
 * False once the user has closed the window. */
bool tw_window_update(tw_window *window, tw_engine *engine);

/* Destroys the context too, so the engine goes first. */
void tw_window_close(tw_window *window);
