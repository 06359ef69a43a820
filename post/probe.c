/* TW_QUERY_PROBE: one place in the picture, through every target. */
#include <stdlib.h>
#include <string.h>

#include "post/readback.h"

static int rescale(int position, int from, int to) {
    return (int)((position + 0.5) * to / from);
}

bool tw_probe_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_readback **readback,
                  tw_error *error) {
    int x = query->region.x, y = query->region.y, width = post->final.width, height = post->final.height;
    if (x < 0 || y < 0 || x >= width || y >= height)
        return tw_fail(error, TW_ERROR_INVALID,
                       "(%d, %d) is outside the picture: x must be 0..%d and y must be 0..%d", x, y,
                       width - 1, height - 1);
    if (!(*readback = tw_readback_take(pool, sizeof(float[TW_MAX_TARGETS][4]), error))) return false;

    tw_target_info targets[TW_MAX_TARGETS];
    tw_probe *probe = &(*readback)->notes.probe;
    probe->count = tw_post_targets(post, targets);
    for (int i = 0; i < probe->count; i++) {
        struct tw_probe_value *value = &probe->values[i];
        *value = (struct tw_probe_value){.x = rescale(x, width, targets[i].width),
                                         .y = rescale(y, height, targets[i].height),
                                         .channels = targets[i].channels};
        tw_view view;
        if (!tw_view_open(post, pool, targets[i].name, (tw_rect){value->x, value->y, 1, 1}, &view, error))
            return false;
        memcpy(value->name, view.info.name, sizeof value->name);
        int row = view.texture.bottom_up ? view.info.height - 1 - value->y : value->y;
        tw_compute_desc desc = {
            .shader = "probe.glsl",
            .inputs = {&view.texture},
            .point_inputs = 1,
            .buffers = {(*readback)->buffer},
            .uniforms = {TW_UNIFORM("texel", value->x, row), TW_UNIFORM("index", i),
                         TW_UNIFORM("unsafe", view.texture.unsafe)},
            .threads = {1, 1},
        };
        if (!tw_compute(post->device, &desc, error)) return false;
    }
    return true;
}

bool tw_probe_finish(const tw_readback *readback, tw_query *query, tw_error *error) {
    tw_probe *probe = query->probe = malloc(sizeof *probe);
    if (!probe) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a probe");
    *probe = readback->notes.probe;
    for (int i = 0; i < probe->count; i++)
        memcpy(probe->values[i].value, readback->bytes + i * sizeof(float[4]),
               probe->values[i].channels * sizeof(float));
    return true;
}
