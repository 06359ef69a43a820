/* The options of /capture.png, one decoded "name=value" a line. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/peer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *rest = text;
    tw_pair query[16];
    fuzz_pairs(&rest, query, 16);
    fuzz_request((tw_session_desc){TW_ROUTE_CAPTURE, "/capture.png", .query = query}, NULL, 0);
    free(text);
    return 0;
}
