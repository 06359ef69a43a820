/* The shapes that several methods and events have in common, and the code that reads or writes each. */
#pragma once

#include "protocol/method.h"

#define TW_PATH TW_STRING_UP_TO(4000)
#define TW_SIDE TW_INTEGER_IN(1, TW_IMAGE_MAX_SIDE)
#define TW_FRAME_NUMBER TW_INTEGER_IN(0, TW_MAX_FRAME)
#define TW_SIZE .type = TW_TYPE_EITHER, .of = tw_size_shapes, .title = "Size"
#define TW_REGION TW_TUPLE(4, TW_INTEGER_IN(0, TW_IMAGE_MAX_SIDE))

/* ---- State (state.c, params.c, timing.c) ---- */

extern const tw_schema tw_edit_fields[]; /* read by tw_call_edit */
extern const tw_schema tw_revision_fields[], tw_history_fields[], tw_status_fields[], tw_stamp_fields[];
extern const tw_schema tw_timing_fields[];

void tw_add_revision(cJSON *object, uint64_t revision);
void tw_add_history(cJSON *object, const tw_status *status);
void tw_add_status(cJSON *object, const tw_status *status);
void tw_add_stamp(cJSON *object, const tw_stamp *stamp);
void tw_add_timing(cJSON *object, tw_engine *engine);
void tw_add_float(cJSON *object, const char *name, float value);

/* Commits a change to the parameters, and adds the new revision to the result. */
bool tw_call_commit(tw_call *call, const tw_settings *change, tw_error *error);

/* ---- What a picture shows (subject.c) ---- */

extern const tw_schema tw_size_shapes[];
extern const tw_schema tw_aim_fields[];     /* as tw_shot_aim takes them */
extern const tw_schema tw_shot_fields[];    /* any of them makes a picture exact */
extern const tw_schema tw_subject_fields[]; /* those, and `settle` */
extern const tw_schema tw_area_fields[];    /* `target` and `region` */
extern const char *const tw_overlay_names[];

/* For `start`: decides between the live loop and a shot, and takes the shot. If that needs no
 * waiting it prepares the shot too, so that a bad option is refused at once. */
bool tw_call_take_subject(tw_call *call, tw_error *error);

/* For `work`: applies the call's shot fields, if there is a shot. It may load files. */
bool tw_call_prepare_subject(tw_call *call, tw_error *error);

/* Applies the shot fields of `object`, and parameters among its keys. */
bool tw_call_adjust_shot(tw_call *call, const cJSON *object, tw_shot *shot, tw_error *error);

/* Assigns each value; a refusal names its field. */
bool tw_call_assign(tw_call *call, const cJSON *values, tw_settings *settings, tw_error *error);

bool tw_read_size(const cJSON *size, int *width, int *height, tw_error *error);
bool tw_read_region(const cJSON *object, tw_rect *region, tw_error *error);

/* ---- Where a picture goes (output.c) ---- */

extern const tw_schema tw_file_fields[];    /* `path` and `overwrite` */
extern const tw_schema tw_output_fields[];  /* those, and the format and size */
extern const tw_schema tw_picture_fields[]; /* in the result */

/* For `start`: sets the call's format, and refuses what could not be delivered. */
bool tw_call_plan_output(tw_call *call, tw_error *error);
int tw_call_max_size(const tw_call *call); /* 0 for none */

/* For `work`. Check the path, if there is one, before long work; write to it, and add it to the result. */
bool tw_call_check_path(tw_call *call, tw_error *error);
bool tw_call_write_path(tw_call *call, const tw_bytes *bytes, tw_error *error);

/* For `work`: encodes, then writes the file or attaches it to the call. The second shrinks to `max_size`. */
bool tw_call_output(tw_call *call, tw_capture *capture, tw_error *error);
bool tw_call_output_image(tw_call *call, const tw_image *image, tw_error *error);

/* ---- Both (frame.c) ---- */

bool tw_call_start_picture(tw_call *call, tw_error *error); /* plans the output, and takes the subject */

/* For `work`: prepares the subject, answers the query, and adds its stamp to the result. */
bool tw_call_ask(tw_call *call, tw_query *query, tw_error *error);

extern const tw_schema tw_summary_fields[];
void tw_add_summary(cJSON *object, const tw_stats *stats);
