/* The command's one task: signals cancel it, and its progress shows on stderr. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "engine/clock.h"

enum { BAR_WIDTH = 30 };
static const double quiet_start = 0.5, bar_interval = 0.1, line_interval = 2; /* seconds */

static struct {
    tw_task task;
    pthread_mutex_t lock;
    double started, next_print, last_share;
    bool bar_showing;
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void print_progress(double done, double total, const char *doing, double seconds_left) {
    char left[32] = "", bar[BAR_WIDTH + 1] = "";
    int whole = (int)(seconds_left + 0.5);
    if (done > 0) snprintf(left, sizeof left, ", %d:%02d left", whole / 60, whole % 60);
    if (!isatty(STDERR_FILENO)) {
        fprintf(stderr, "%s: %.0f%%%s\n", doing, 100 * done / total, left);
        return;
    }
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < BAR_WIDTH * done / total ? '#' : '-';
    fprintf(stderr, "\r[%s] %.24s %.0f%%%s\033[K", bar, doing, 100 * done / total, left);
    progress.bar_showing = true;
}

static void show(void *user, double done, double total, const char *doing) {
    (void)user;
    if (!(total > 0)) return;
    pthread_mutex_lock(&progress.lock);
    double now = tw_now(), share = done / total;
    if (!progress.started || share < progress.last_share) {
        progress.started = now;
        progress.next_print = now + (isatty(STDERR_FILENO) ? quiet_start : line_interval);
    }
    progress.last_share = share;
    if (now >= progress.next_print) {
        print_progress(done, total, doing ? doing : "working",
                       share > 0 ? (now - progress.started) * (1 - share) / share : 0);
        progress.next_print = now + (progress.bar_showing ? bar_interval : line_interval);
    }
    pthread_mutex_unlock(&progress.lock);
}

void tw_cli_end_progress(void) {
    pthread_mutex_lock(&progress.lock);
    if (progress.bar_showing) fputs("\r\033[K", stderr);
    progress.bar_showing = false;
    pthread_mutex_unlock(&progress.lock);
}

static _Atomic(tw_engine *) sleeper;

static void cancel(int signal) {
    (void)signal;
    progress.task.cancelled = true;
    tw_engine *engine = sleeper;
    if (engine) tw_engine_wake(engine);
}

void tw_cli_wake_on_signal(tw_engine *engine) {
    sleeper = engine;
}

tw_task *tw_cli_task(void) {
    if (progress.task.progress) return &progress.task;
    progress.task.progress = show;
    /* A second signal ends the process at once. */
    struct sigaction action = {.sa_handler = cancel, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &progress.task;
}
