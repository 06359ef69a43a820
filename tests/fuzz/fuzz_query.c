/* What the server reads of an HTTP request by itself: the query's options, Host, Origin and a chunked body.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/method.h"
#include "protocol/query.h"
#include "server/access.h"
#include "server/chunked.h"

/* libwebsockets splits and decodes a query, so the input stands for the decoded text. */
static cJSON *split(char *text) {
    cJSON *query = cJSON_CreateObject();
    for (char *value; (value = strsep(&text, "&"));) {
        const char *name = strsep(&value, "=");
        cJSON_AddStringToObject(query, name, value ? value : "");
    }
    return query;
}

static void as_options(const cJSON *query, const char *method) {
    const tw_schema *fields = tw_method_find(method, NULL)->params;
    tw_error error = {0};
    char path[TW_FIELD_PATH];
    cJSON *params = tw_query_string_params(fields, query, &error);
    bool taken = params && tw_schema_check(fields, params, path, &error);
    assert(taken || (error.id && *error.message));
    for (const cJSON *pair = query->child; taken && pair; pair = pair->next)
        assert(cJSON_GetObjectItemCaseSensitive(params, pair->string)); /* nothing is ignored */
    cJSON_Delete(params);
}

static void as_headers(const char *text) {
    tw_access access;
    bool ready = tw_access_init(&access, &(tw_server_desc){.token = "token"}, NULL);
    assert(ready);
    access.port = TW_DEFAULT_PORT;
    bool local = !strncasecmp(text, "localhost", 9) || !strncmp(text, "127.", 4) || text[0] == '[';
    assert(local || !tw_access_allows_host(&access, text, &in6addr_loopback));
    assert(strstr(text, ":7878") || strstr(text, ":07878") ||
           !tw_access_allows_origin(&access, text, "localhost:7878"));
    assert(tw_access_token_matches(&access, text) == !strcmp(text, "token"));
    tw_access_free(&access);
}

static void as_chunks(const uint8_t *data, size_t size) {
    char *whole = malloc(size + 1), *pieces = malloc(size + 1);
    tw_chunked at_once = {0}, bytewise = {0};
    size_t length = tw_chunked_decode(&at_once, memcpy(whole, data, size), size), so_far = 0;
    for (size_t i = 0; i < size; i++)
        so_far += tw_chunked_decode(&bytewise, memcpy(pieces + so_far, data + i, 1), 1);
    assert(at_once.state == bytewise.state && length == so_far && !memcmp(whole, pieces, length));
    free(whole);
    free(pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    as_headers(text);
    as_chunks(data, size);
    cJSON *query = split(text);
    as_options(query, "frame.capture");
    as_options(query, "stream.start");
    cJSON_Delete(query);
    free(text);
    return 0;
}
