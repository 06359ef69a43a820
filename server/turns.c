/* The kernel's header clashes with <pthread.h>, so nothing here may include that. */
#include "server/turns.h"

#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

static void reschedule(unsigned slice_us, int nicer, unsigned flags) {
    struct sched_attr wish = {0};
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0)) return;
    wish.sched_runtime = 1000ull * slice_us;
    wish.sched_nice += nicer;
    wish.sched_flags |= flags;
    syscall(SYS_sched_setattr, 0, &wish, 0);
}

void tw_take_short_turns(void) {
    reschedule(100, 0, SCHED_FLAG_RESET_ON_FORK);
}

void tw_give_way(void) {
    reschedule(20000, 5, 0);
}
