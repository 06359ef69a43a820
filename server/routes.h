/* The one door. Every request, WebSocket upgrades included, is judged here: Host and Origin, then the token,
 * then whether there is a place, then the path and the verb. */
#pragma once

#include "server/connection.h"
#include "server/request.h"

typedef struct tw_verdict {
    bool trusts_origin; /* the page that asked may read the answer */
    enum { TW_REFUSED, TW_ANSWERED, TW_ROUTED } outcome;
    tw_error reason;    /* refused, with the status and headers in `answer` */
    tw_message answer;  /* answered on the spot */
    tw_route route;     /* for a session */
    tw_pair headers[3]; /* storage for the answer's */
} tw_verdict;

void tw_routes_judge(tw_connection *connection, const tw_request *request, bool websocket,
                     tw_verdict *verdict);
