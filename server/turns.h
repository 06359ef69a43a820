/* How the calling thread shares a busy processor. Since Linux 6.12, a thread that wakes takes the processor
 * from one with a longer time slice, rather than wait for that slice to end. */
#pragma once

/* For the network thread: the shortest slice. Threads that it starts do not inherit it. */
void tw_take_short_turns(void);

/* For the render thread: a long slice and a lower priority, which a software renderer's threads inherit. */
void tw_give_way(void);
