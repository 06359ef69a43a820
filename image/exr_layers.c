/* Which of an EXR's channels are the picture. Names are "layer.channel", and a layer's name may have dots
 * too: Blender writes "ViewLayer.Combined.R". */
#include "image/exr.h"

#include <string.h>
#include <strings.h>

static const exr_attr_chlist_t *flat_channels(exr_const_context_t exr, int part) {
    static const exr_attr_chlist_t none;
    const exr_attr_chlist_t *list;
    exr_storage_t storage;
    bool flat = exr_get_storage(exr, part, &storage) == EXR_ERR_SUCCESS &&
                (storage == EXR_STORAGE_SCANLINE || storage == EXR_STORAGE_TILED);
    return flat && exr_get_channels(exr, part, &list) == EXR_ERR_SUCCESS ? list : &none;
}

static int count_parts(exr_const_context_t exr) {
    int count = 0;
    exr_get_count(exr, &count);
    return count;
}

/* The channel that shares the first `prefix` characters of `name`, and goes on with either spelling. */
static int find_sibling(const exr_attr_chlist_t *list, const char *name, size_t prefix, const char *letter,
                        const char *word) {
    for (int i = 0; i < list->num_channels; i++) {
        const char *other = list->entries[i].name.str;
        if (strncmp(other, name, prefix) == 0 &&
            (strcasecmp(other + prefix, letter) == 0 || strcasecmp(other + prefix, word) == 0))
            return i;
    }
    return -1;
}

/* How much a layer's name, or its part's, sounds like the finished picture. */
static int name_rank(const char *name) {
    static const char *const words[] = {"color", "rgb", "beauty", "finalimage", "combined", "composite"};
    for (int rank = sizeof words / sizeof *words; rank > 0; rank--)
        if (strcasestr(name, words[rank - 1])) return rank;
    return 0;
}

/* Describes the layer that a channel belongs to, and rates it: colour over luminance over a lone channel of
 * any name, and among those the unnamed layer, and then the likeliest name. */
static int rate_layer(const exr_attr_chlist_t *list, int index, const char *part_name, tw_exr_layer *layer) {
    int *channels = layer->channels;
    const char *name = list->entries[index].name.str, *dot = strrchr(name, '.');
    size_t prefix = dot ? dot + 1 - name : 0;
    channels[0] = find_sibling(list, name, prefix, "R", "red");
    channels[1] = find_sibling(list, name, prefix, "G", "green");
    channels[2] = find_sibling(list, name, prefix, "B", "blue");
    channels[3] = find_sibling(list, name, prefix, "A", "alpha");
    int rank = name_rank(dot ? name : part_name);
    if (!dot && (rank > 0 || !part_name[0])) rank += 10;
    if ((channels[0] >= 0) + (channels[1] >= 0) + (channels[2] >= 0) >= 2) return 300 + rank;

    channels[0] = channels[1] = channels[2] = index;
    if (channels[3] == index) {
        channels[3] = -1;
        return 1;
    }
    layer->chroma = strcmp(name + prefix, "Y") == 0 && find_sibling(list, name, prefix, "RY", "BY") >= 0;
    return strcmp(name, "Y") == 0            ? 300 + rank - 1
           : strcmp(name + prefix, "Y") == 0 ? 200 + rank
                                             : 100 + rank;
}

bool tw_exr_find_colour(exr_const_context_t exr, tw_exr_layer *layer) {
    enum { MAX_RATED = 1024 }; /* rating is quadratic in a part's channels */
    int best = 0;
    for (int part = 0; part < count_parts(exr); part++) {
        const exr_attr_chlist_t *list = flat_channels(exr, part);
        const char *part_name;
        if (exr_get_name(exr, part, &part_name) != EXR_ERR_SUCCESS) part_name = "";
        for (int i = 0; i < list->num_channels && i < MAX_RATED; i++) {
            tw_exr_layer candidate = {.part = part};
            int rating = rate_layer(list, i, part_name, &candidate);
            if (rating <= best) continue;
            best = rating;
            *layer = candidate;
        }
    }
    return best > 0;
}

/* A name with a dot also matches inside a named layer, as "Depth.Z" does "ViewLayer.Depth.Z". */
static int find_channel(const exr_attr_chlist_t *list, const char *name) {
    int length = (int)strlen(name);
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_string_t *other = &list->entries[i].name;
        int start = other->length - length;
        if (start >= 0 && strcasecmp(other->str + start, name) == 0 &&
            (start == 0 || (other->str[start - 1] == '.' && strchr(name, '.'))))
            return i;
    }
    return -1;
}

bool tw_exr_find_channels(exr_const_context_t exr, const char *const *names, int count, tw_exr_layer *layer) {
    for (layer->part = 0; layer->part < count_parts(exr); layer->part++) {
        int found = 0;
        for (int c = 0; c < count; c++)
            found += (layer->channels[c] = find_channel(flat_channels(exr, layer->part), names[c])) >= 0;
        if (found == count) return true;
    }
    return false;
}
