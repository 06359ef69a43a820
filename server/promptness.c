/* A file of its own, because the kernel's header clashes with <pthread.h>. */
#include "server/promptness.h"

#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Since Linux 6.12, a thread with a shorter time slice preempts one with a longer. Before, this does nothing.
 */
void tw_ask_for_prompt_turns(void) {
    enum { SHORTEST_SLICE_NS = 100000 };
    struct sched_attr wish = {0};
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0)) return;
    wish.sched_runtime = SHORTEST_SLICE_NS;
    wish.sched_flags = SCHED_FLAG_RESET_ON_FORK;
    syscall(SYS_sched_setattr, 0, &wish, 0);
}
