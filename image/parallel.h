/* Spreads a loop over the cores. */
#pragma once

/* How many cores this process may use. */
int tw_core_count(void);

/* Calls `work(user, i)` once for each i below `count`, in any order and on any thread, the caller's among
 * them, and returns when all have returned. It cannot fail: with no threads to be had, the caller does it
 * all.
 */
void tw_parallel_for(int count, void (*work)(void *user, int index), void *user);
