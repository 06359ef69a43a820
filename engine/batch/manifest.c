#include "engine/batch/manifest.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "engine/clock.h"
#include "engine/json.h"
#include "image/file.h"
#include "image/hash.h"

#define UNFINISHED ".manifest"
#define LINE_START "{\"inputs\":\"%016" PRIx64 "\",\"sha256\":\""

enum { SHA_TEXT = 2 * SHA256_DIGEST_LENGTH };

/* The lines of a folder's manifests, in the order of their keys. */
typedef struct memories {
    struct memory {
        uint64_t key, sha;
    } * items;
    size_t count, room;
} memories;

struct tw_manifest {
    const tw_batch_folders *folders;
    char path[PATH_MAX]; /* until it is finished */
    FILE *file;
    double started;
    uint64_t renderer; /* the build and the device */
    cJSON *defaults;

    char *device; /* as the first line has it */
    memories earlier, approved;

    pthread_mutex_t lock;
    pthread_cond_t turn;
    int next, written;
};

static void sha256_text(const tw_bytes *bytes, char text[SHA_TEXT + 1]) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256(bytes->data, bytes->size, digest);
    for (int i = 0; i < SHA256_DIGEST_LENGTH; i++)
        sprintf(text + 2 * i, "%02x", digest[i]);
}

/* ---- Earlier runs ---- */

static uint64_t hash_sha(const char *sha) {
    return tw_hash(sha, strlen(sha), 0);
}

static uint64_t hash_bytes(const tw_bytes *bytes) {
    char sha[SHA_TEXT + 1];
    sha256_text(bytes, sha);
    return hash_sha(sha);
}

typedef struct reading {
    memories *memories;
    const char *device; /* if given, only its manifests count, and a line's key is its picture's hash */
} reading;

static bool remember_line(const reading *r, const char *line) {
    char inputs[17], sha[SHA_TEXT + 1];
    if (sscanf(line, "{\"inputs\":\"%16[0-9a-f]\",\"sha256\":\"%64[0-9a-f]", inputs, sha) != 2) return true;
    memories *m = r->memories;
    if (m->count == m->room) {
        void *grown = realloc(m->items, sizeof *m->items * (m->room = 2 * m->room + 256));
        if (!grown) return false;
        m->items = grown;
    }
    m->items[m->count++] =
        (struct memory){r->device ? hash_sha(sha) : strtoull(inputs, NULL, 16), hash_sha(sha)};
    return true;
}

static bool remember_file(void *user, const char *path) {
    const reading *r = user;
    FILE *file = fopen(path, "re"); /* another shard may just have renamed it */
    if (!file) return true;
    char line[2048];
    bool ok = true, counts = fgets(line, sizeof line, file) && (!r->device || strstr(line, r->device));
    while (counts && ok && fgets(line, sizeof line, file))
        ok = remember_line(r, line);
    fclose(file);
    return ok;
}

static bool remember_folder(memories *m, const char *folder, const char *device) {
    reading r = {m, device};
    bool ok = tw_folder_each(folder, UNFINISHED "*", remember_file, &r) &&
              tw_folder_each(folder, "manifest*.json", remember_file, &r);
    if (m->items) qsort(m->items, m->count, sizeof *m->items, tw_compare_keys);
    return ok;
}

static const struct memory *find(const memories *m, uint64_t key) {
    return m->items ? bsearch(&key, m->items, m->count, sizeof *m->items, tw_compare_keys) : NULL;
}

bool tw_manifest_recall(const tw_manifest *m, uint64_t inputs, const char *path, tw_bytes *bytes) {
    const struct memory *memory = find(&m->earlier, inputs);
    if (!memory || !tw_file_read(path, SIZE_MAX, bytes, NULL)) return false;
    if (hash_bytes(bytes) == memory->sha) return true;
    free(bytes->data);
    *bytes = (tw_bytes){0};
    return false;
}

bool tw_manifest_made_here(const tw_manifest *m, const tw_bytes *approved) {
    return find(&m->approved, hash_bytes(approved));
}

/* ---- This run ---- */

static bool flush(tw_manifest *m, tw_error *error) {
    char path[PATH_MAX];
    return (fflush(m->file) == 0 && !ferror(m->file)) ||
           tw_fail_errno(error, "write", tw_shard_path(path, m->folders, "manifest", ".json"));
}

static void write_head(tw_manifest *m, tw_engine *engine, const tw_batch_desc *desc) {
    tw_device_info device = {0};
    tw_engine_device(engine, &device);
    m->renderer = tw_hash(device.renderer, strlen(device.renderer), desc->build);
    m->renderer = tw_hash(device.version, strlen(device.version), m->renderer);
    tw_settings *defaults = tw_settings_create(engine);
    m->defaults = tw_settings_json_all(defaults);
    tw_settings_destroy(defaults);

    cJSON *head = cJSON_CreateObject();
    cJSON_AddStringToObject(head, "job", tw_path_name(desc->job));
    cJSON *described = cJSON_AddObjectToObject(head, "device");
    cJSON_AddStringToObject(described, "renderer", device.renderer);
    cJSON_AddStringToObject(described, "version", device.version);
    m->device = tw_json_print(described, false);
    cJSON_AddItemReferenceToObject(head, "defaults", m->defaults);
    char *text = tw_json_print(head, false);
    fprintf(m->file,
            "{\"tonewire_manifest\":1,\"version\":\"" TW_VERSION "\",\"build\":\"%016" PRIx64
            "\",\"shard\":\"%d/%d\",%.*s,\n\"pictures\":[",
            desc->build, desc->shard.index, desc->shard.count, (int)strlen(text) - 2, text + 1);
    free(text);
    cJSON_Delete(head);
}

tw_manifest *tw_manifest_open(tw_engine *engine, const tw_batch_desc *desc, const tw_batch_folders *folders,
                              tw_error *error) {
    tw_manifest *m = malloc(sizeof *m);
    if (!m) {
        tw_fail_errno(error, "write", "the manifest");
        return NULL;
    }
    *m = (tw_manifest){.folders = folders,
                       .started = tw_now(),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .turn = PTHREAD_COND_INITIALIZER};
    uint64_t tag = 0;
    char ending[32];
    bool ok = getrandom(&tag, sizeof tag, 0) > 0 && remember_folder(&m->earlier, folders->output, NULL);
    snprintf(ending, sizeof ending, ".%016" PRIx64, tag);
    if (!ok || !(m->file = fopen(tw_shard_path(m->path, folders, UNFINISHED, ending), "wxe"))) {
        tw_fail_errno(error, "write in", folders->output);
        tw_manifest_close(m);
        return NULL;
    }
    write_head(m, engine, desc);
    if (!desc->against || remember_folder(&m->approved, folders->approved, m->device)) return m;
    tw_fail_errno(error, "read", folders->approved);
    tw_manifest_close(m);
    return NULL;
}

cJSON *tw_manifest_describe(const tw_manifest *m, const char *shot_name, const tw_order *order,
                            uint64_t *inputs) {
    cJSON *recipe = tw_shot_recipe(&order->shot), *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "file", order->file);
    cJSON_AddStringToObject(entry, "name", shot_name);
    cJSON_AddStringToObject(entry, "target", order->capture.target);
    if (order->capture.quality) cJSON_AddNumberToObject(entry, "quality", order->capture.quality);
    cJSON *params = cJSON_GetObjectItemCaseSensitive(recipe, "params");
    for (cJSON *value = params->child, *usual = m->defaults->child, *next; value;
         value = next, usual = usual->next) {
        next = value->next;
        if (cJSON_Compare(value, usual, true)) cJSON_Delete(cJSON_DetachItemViaPointer(params, value));
    }
    cJSON_AddItemToObject(entry, "settings", recipe);

    char *text = tw_json_print(entry, false);
    *inputs =
        tw_hash(text, strlen(text), tw_hash(&order->source_hash, sizeof order->source_hash, m->renderer));
    free(text);
    return entry;
}

bool tw_manifest_add(tw_manifest *m, int number, uint64_t inputs, const tw_bytes *bytes, const cJSON *entry,
                     tw_error *error) {
    char sha[SHA_TEXT + 1], *text = entry ? tw_json_print(entry, false) : NULL;
    if (text) sha256_text(bytes, sha);
    pthread_mutex_lock(&m->lock);
    while (m->next != number)
        pthread_cond_wait(&m->turn, &m->lock);
    if (text)
        fprintf(m->file, "%s\n" LINE_START "%s\",\"bytes\":%zu,%s", m->written ? "," : "", inputs, sha,
                bytes->size, text + 1);
    bool ok = text && flush(m, error);
    m->written += ok;
    m->next++;
    pthread_cond_broadcast(&m->turn);
    pthread_mutex_unlock(&m->lock);
    free(text);
    return ok;
}

bool tw_manifest_finish(tw_manifest *m, tw_error *error) {
    char path[PATH_MAX];
    fprintf(m->file, "\n],\n\"total_ms\":%d}\n", (int)((tw_now() - m->started) * 1000));
    if (!flush(m, error)) return false;
    if (rename(m->path, tw_shard_path(path, m->folders, "manifest", ".json")) != 0)
        return tw_fail_errno(error, "write", path);
    tw_folder_sweep(m->folders->output, tw_path_name(tw_shard_path(path, m->folders, UNFINISHED, ".*")), 0);
    return true;
}

void tw_manifest_close(tw_manifest *m) {
    if (!m) return;
    if (m->file) fclose(m->file);
    if (m->file && !m->written) unlink(m->path);
    cJSON_Delete(m->defaults);
    free(m->device);
    free(m->earlier.items);
    free(m->approved.items);
    free(m);
}
