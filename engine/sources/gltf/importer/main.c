/* tonewire-gltf FILE MEMORY_LIMIT anywhere
 * tonewire-gltf FILE MEMORY_LIMIT within ROOT... */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/sources/gltf/importer/importer.h"

static void confine(rlim_t memory) {
    prctl(PR_SET_NAME, "tonewire-gltf");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A sanitizer's shadow memory alone is past any limit. */
    if (!TW_SANITIZED) setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});

    /* Should the machine run out first, this process goes and not the daemon. */
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (!score) return;
    fputs("1000", score);
    fclose(score);
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    confine(strtoull(argv[2], NULL, 10));
    tw_import import = {0};
    tw_error error;
    if (strcmp(argv[3], "anywhere") != 0) {
        import.roots = tw_roots_create((const char *const *)argv + 4, argc - 4, &error);
        if (!import.roots) tw_refuse(error.id, "%s", error.message);
    }

    tw_progress(0, "reading the model");
    tw_import_open(&import, argv[1]);
    tw_import_check_extensions(&import);
    tw_import_hierarchy(&import);
    tw_progress(10, "reading meshes");
    tw_import_meshes(&import);
    tw_import_nodes(&import);
    tw_import_clips(&import);
    tw_import_textures(&import);

    for (tw_gltf_part part = 0; part < TW_GLTF_PART_COUNT; part++) {
        tw_gltf_array *array = &import.parts[part];
        tw_send(TW_GLTF_RECORD_PART, part, array->items, array->count * tw_gltf_item_size(part));
        free(array->items);
    }
    tw_progress(100, "read the model");
    tw_send(TW_GLTF_RECORD_END, 0, NULL, 0);
    _exit(0);
}
