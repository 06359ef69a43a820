/* MCP over HTTP: "header=value" lines, an empty line, then the body. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/peer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *body = text;
    tw_pair headers[8];
    fuzz_pairs(&body, headers, 8);
    fuzz_request((tw_session_desc){.route = TW_ROUTE_MCP_POST, .headers = headers}, body,
                 body ? strlen(body) : 0);
    free(text);
    return 0;
}
