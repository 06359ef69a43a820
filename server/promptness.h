#pragma once

/* Asks Linux to run the calling thread as soon as it wakes, rather than once a renderer or an encoder has
 * used up its turn. Its share of the processor stays the same, and threads that it starts do not inherit
 * this. */
void tw_ask_for_prompt_turns(void);
