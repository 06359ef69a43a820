#include "engine/sources/builtin/scenes.h"

const tw_builtin tw_builtins[] = {
    {"courtyard", "A courtyard at dusk: lamps, wires, leaves and a pool, with something for every effect.",
     tw_courtyard_create},
    {"roads", "Lines thinner than a pixel, to the horizon, under a moving and turning camera.",
     tw_roads_create},
    {"tunnel", "From a dark tunnel into daylight and back, for auto exposure.", tw_tunnel_create},
    {"chart", "Known colours in steps of one stop, to check with a pixel read.", tw_chart_create},
    {0},
};
