/* JSON-RPC, from the text to each method: any message gets exactly one well-formed answer. */
#include "tests/fuzz/peer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_request((tw_session_desc){.route = TW_ROUTE_RPC_POST}, data, size);
    return 0;
}
