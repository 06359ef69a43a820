/* The parameters that a search may move, as the axes of a unit cube. */
#pragma once

#include "engine/measure/search.h"
#include "engine/settings.h"

enum { TW_AXIS_MAX_CHOICES = 32 };

typedef struct tw_axis {
    const tw_param *row;
    int index, channel;
    double low, high;
    int choice_count;
    double choices[TW_AXIS_MAX_CHOICES];
} tw_axis;

typedef struct tw_space {
    int count;
    tw_axis axes[TW_SEARCH_MAX_DIMENSIONS];
} tw_space;

/* `parameters` is as in tw_tune_desc. */
bool tw_space_parse(const tw_engine *engine, const cJSON *parameters, tw_space *space, tw_error *error);

/* The point nearest to some settings, and back. */
void tw_space_locate(const tw_space *space, const tw_settings *settings, double *point);
void tw_space_assign(const tw_space *space, const double *point, tw_settings *settings);

/* How many different points there are; infinite if an axis is continuous. */
double tw_space_size(const tw_space *space);
cJSON *tw_space_values(const tw_space *space, const tw_settings *settings); /* name: value */
