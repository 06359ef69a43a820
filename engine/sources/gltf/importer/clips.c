/* Chooses the animations that play, and reads their keyframes.
 *
 * Clips are either alternatives (a walk and a run of one skeleton) or parts of one scene (an action for each
 * object). So each plays unless an earlier one already drives something that it does. */
#include <stdlib.h>

#include "engine/sources/gltf/importer/importer.h"
#include "engine/sources/gltf/transform.h"

typedef struct player {
    tw_import *import;
    int *tracks; /* for each of the file's nodes, its track plus one */
    int *keys;   /* for each accessor, where its numbers start among the model's keys, plus one */
} player;

typedef struct target {
    int node; /* TW_NONE if the channel drives nothing that is drawn */
    tw_gltf_property property;
    int width;
} target;

static target read_target(const tw_import *import, const cJSON *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const cJSON *json = tw_field(channel, "target");
    target t = {.node = tw_index(import, TW_NODE, tw_field(json, "node"))};
    if (t.node == TW_NONE) return t;
    t.property = tw_field_choice(json, "path", paths);
    t.width = tw_gltf_width(t.property);
    if (t.property == TW_GLTF_MORPH) {
        int mesh = tw_index(import, TW_MESH, tw_field(import->items[TW_NODE].at[t.node], "mesh"));
        t.width = mesh != TW_NONE && import->shown[t.node] ? import->meshes[mesh].target_count : 0;
    }
    if (!t.width) t.node = TW_NONE;
    return t;
}

static tw_gltf_track *find_track(const player *p, int node) {
    return p->tracks[node] ? (tw_gltf_track *)p->import->parts[TW_GLTF_TRACKS].items + p->tracks[node] - 1
                           : NULL;
}

static bool clashes(const player *p, tw_items channels) {
    for (int i = 0; i < channels.count; i++) {
        target t = read_target(p->import, channels.at[i]);
        const tw_gltf_track *track = t.node == TW_NONE ? NULL : find_track(p, t.node);
        if (track && track->curves[t.property].key_count) return true;
    }
    return false;
}

static tw_gltf_track *need_track(player *p, int node) {
    if (!p->tracks[node]) {
        tw_gltf_track track = {.node = p->import->nodes[node]};
        tw_import_rest(p->import->items[TW_NODE].at[node], track.rest);
        p->tracks[node] = tw_import_append(p->import, TW_GLTF_TRACKS, &track, 1) + 1;
        ((tw_node *)p->import->parts[TW_GLTF_NODES].items)[track.node].animated = true;
    }
    return find_track(p, node);
}

/* Returns where an accessor's numbers are among the keys, and counts them. Curves often share their times. */
static int need_keys(player *p, const cJSON *index, int max_width, size_t *count) {
    tw_accessor accessor = tw_import_accessor(p->import, index, 1, max_width);
    *count = accessor.count * accessor.width;
    int *first = &p->keys[index->valueint];
    if (!*first) {
        float *values = tw_import_floats(p->import, &accessor);
        *first = tw_import_append(p->import, TW_GLTF_KEYS, values, *count) + 1;
        free(values);
    }
    return *first - 1;
}

static tw_gltf_curve read_curve(player *p, const cJSON *sampler, int width) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    tw_gltf_curve curve = {.width = width,
                           .interpolation = tw_field_choice(sampler, "interpolation", interpolations)};
    size_t times, values;
    curve.first_time = need_keys(p, tw_field(sampler, "input"), 1, &times);
    curve.first_value = need_keys(p, tw_field(sampler, "output"), 4, &values);
    curve.key_count = (int)times;
    if (values != times * width * (curve.interpolation == TW_GLTF_CUBIC ? 3 : 1))
        tw_damaged("an animation has %zu numbers for %zu keys", values, times);
    const float *time = (const float *)p->import->parts[TW_GLTF_KEYS].items + curve.first_time;
    for (size_t i = 1; i < times; i++)
        if (time[i] < time[i - 1]) tw_damaged("an animation's keys are out of order");
    return curve;
}

static void add_clip(player *p, tw_items channels, tw_items samplers) {
    for (int i = 0; i < channels.count; i++) {
        target t = read_target(p->import, channels.at[i]);
        if (t.node == TW_NONE) continue;
        size_t sampler = tw_field_size(channels.at[i], "sampler");
        if (sampler >= (size_t)samplers.count)
            tw_damaged("an animation names a sampler that it does not have");
        tw_gltf_curve curve = read_curve(p, samplers.at[sampler], t.width);
        need_track(p, t.node)->curves[t.property] = curve;
    }
}

void tw_import_clips(tw_import *import) {
    player p = {import, tw_zeroed(import->items[TW_NODE].count, sizeof(int)),
                tw_zeroed(import->items[TW_ACCESSOR].count, sizeof(int))};
    const tw_items *clips = &import->items[TW_ANIMATION];
    int playing = 0;
    for (int i = 0; i < clips->count; i++) {
        tw_items channels = tw_field_items(clips->at[i], "channels");
        if (clashes(&p, channels)) continue;
        add_clip(&p, channels, tw_field_items(clips->at[i], "samplers"));
        playing++;
    }
    if (playing < clips->count)
        tw_send_text(TW_GLTF_RECORD_LOG, TW_LOG_INFO,
                     "playing %d of %d animations, from \"%s\" on; the rest drive the same nodes", playing,
                     clips->count, tw_field_text(clips->at[0], "name", "the first"));
}
