#include "engine/recovery.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "engine/presets.h"
#include "engine/state.h"
#include "image/file.h"

#define PREFIX ".unsaved-"

/* Our own number counts as gone: in a container, every run may get the same one. */
static bool owner_is_gone(const char *file_name) {
    pid_t owner = (pid_t)strtol(file_name + strlen(PREFIX), NULL, 10);
    return owner > 0 && (owner == getpid() || (kill(owner, 0) && errno == ESRCH));
}

static void offer(tw_engine *engine, int folder, const char *file_name) {
    char day[32], name[64];
    time_t now = time(NULL);
    struct tm local;
    strftime(day, sizeof day, "%Y-%m-%d", localtime_r(&now, &local));
    for (int number = 1;; number++) {
        snprintf(name, sizeof name, "recovered-%s-%d.json", day, number);
        if (!renameat2(folder, file_name, folder, name, RENAME_NOREPLACE)) break;
        if (errno != EEXIST) return;
    }
    *strrchr(name, '.') = '\0';
    tw_log_print(&engine->log, TW_LOG_WARNING,
                 "an earlier run ended with unsaved tuning, which is now the preset \"%s\"", name);
}

void tw_recovery_start(tw_engine *engine, tw_recovery *recovery) {
    snprintf(recovery->path, PATH_MAX, "%s/" PREFIX "%d", engine->preset_dir, (int)getpid());
    DIR *folder = opendir(engine->preset_dir);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!strncmp(entry->d_name, PREFIX, strlen(PREFIX)) && owner_is_gone(entry->d_name))
            offer(engine, dirfd(folder), entry->d_name);
    closedir(folder);
}

void tw_recovery_update(tw_engine *engine, tw_recovery *recovery) {
    if (!recovery->kept && !tw_engine_status(engine).undo_steps) return;
    tw_settings *live = tw_engine_settings(engine, NULL);
    if (recovery->kept && tw_settings_compare(recovery->kept, live) == TW_STAGE_COUNT) {
        tw_settings_destroy(live);
        return;
    }

    tw_error error;
    bool written = tw_folder_make(engine->preset_dir, 0777, &error) &&
                   tw_preset_write_draft(recovery->path, live, &error);
    if (!written && !recovery->failing)
        tw_log_print(&engine->log, TW_LOG_WARNING, "unsaved tuning would not survive a crash: %s",
                     error.message);
    recovery->failing = !written;
    tw_settings_destroy(recovery->kept);
    recovery->kept = live;
}

void tw_recovery_stop(tw_recovery *recovery, bool clean) {
    if (recovery->kept && clean) unlink(recovery->path);
    tw_settings_destroy(recovery->kept);
}
