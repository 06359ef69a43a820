/* The built-in scenes; docs/scenes.md describes them. Any thread. */
#pragma once

#include "engine/sources/source.h"

tw_source *tw_courtyard_create(tw_error *error);
tw_source *tw_roads_create(tw_error *error);
tw_source *tw_tunnel_create(tw_error *error);
tw_source *tw_chart_create(tw_error *error);
