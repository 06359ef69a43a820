/* The live loop's clock and size. Each method answers with the loop's status. */
#include "protocol/methods/shared.h"

static bool status(tw_call *call, tw_error *error) {
    (void)error;
    tw_status now = tw_engine_status(call->engine);
    tw_add_status(call->result, &now);
    return true;
}

static bool set_paused(tw_call *call, bool paused, tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    return tw_engine_pause(call->engine, paused, &edit, error) && status(call, error);
}

static bool pause_loop(tw_call *call, tw_error *error) {
    return set_paused(call, true, error);
}

static bool resume_loop(tw_call *call, tw_error *error) {
    return set_paused(call, false, error);
}

static bool step(tw_call *call, tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    int frames = (int)tw_number_in(call->params, "frames", 1);
    return tw_engine_step(call->engine, frames, &edit, &call->task, error) && status(call, error);
}

static bool seek(tw_call *call, tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    int64_t frame = (int64_t)tw_number_in(call->params, "frame", 0);
    return tw_engine_seek(call->engine, frame, &edit, error) && status(call, error);
}

static bool resize(tw_call *call, tw_error *error) {
    const cJSON *size = tw_member(call->params, "size");
    int width = (int)tw_number_in(call->params, "width", 0),
        height = (int)tw_number_in(call->params, "height", 0);
    if (size ? width || height : !width || !height)
        return tw_fail(error, TW_ERROR_INVALID, "give either width and height, or size");
    tw_edit edit = tw_call_edit(call);
    return (!size || tw_read_size(size, &width, &height, error)) &&
           tw_engine_set_size(call->engine, width, height, &edit, error) && status(call, error);
}

const tw_method tw_loop_methods[] = {
    {"output.resize", "Changes the size of the live picture.",
     .params = TW_FIELDS(TW_MAY("width", NULL, TW_SIDE), TW_MAY("height", NULL, TW_SIDE),
                         TW_MAY("size", "Or both at once, as \"1920x1080\".", TW_SIZE)),
     .result = tw_status_fields, .flags = TW_CHANGES | TW_AWAITS_DEVICE, .start = resize},
    {"loop.status", "The live loop's frame, size and state.", .result = tw_status_fields,
     .flags = TW_AWAITS_DEVICE, .start = status},
    {"loop.pause", "Stops the clock. The picture still follows changes, and converges.",
     .result = tw_status_fields, .flags = TW_CHANGES | TW_AWAITS_DEVICE, .start = pause_loop},
    {"loop.resume", "Starts the clock again.", .result = tw_status_fields,
     .flags = TW_CHANGES | TW_AWAITS_DEVICE, .start = resume_loop},
    {"loop.step", "Pauses, then renders frames in order. Answers when the last is done.",
     .params = TW_FIELDS(TW_MAY("frames", "Default 1.", TW_INTEGER_IN(1, TW_MAX_STEP))),
     .result = tw_status_fields, .flags = TW_CHANGES, .lane = TW_LANE_CHANGE, .work = step},
    {"loop.seek", "Jumps to a frame, dropping the history.",
     .params = TW_FIELDS(TW_NEED("frame", NULL, TW_FRAME_NUMBER)), .result = tw_status_fields,
     .flags = TW_CHANGES | TW_AWAITS_DEVICE, .start = seek},
    {0}};
