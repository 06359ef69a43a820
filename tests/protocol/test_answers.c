/* The limit on an answer's pictures, which would take minutes to reach by rendering them. */
#include <stdlib.h>
#include <string.h>

#include "protocol/session.h"
#include "tests/support/support.h"

/* Concludes a batch of two binary captures, and returns the second's error. Their bytes are never read. */
static tw_error_id conclude_pair(size_t first, size_t second) {
    tw_envelope envelope = {0};
    cJSON *params = cJSON_Parse("{\"binary\": true}"), *id = cJSON_CreateNull();
    tw_call call;
    for (int i = 0; i < 2; i++) {
        call = (tw_call){
            .envelope = &envelope, .params = params, .id = id, .picture = {malloc(1), i ? second : first}};
        tw_rpc_dialect.conclude(&call);
        assert_int_equal(call.picture.data != NULL, !call.error.id);
        free(call.picture.data);
    }
    cJSON_Delete(params);
    cJSON_Delete(id);
    return call.error.id;
}

static void the_pictures_of_a_batch_count_together(void **state) {
    (void)state;
    assert_int_equal(conclude_pair(TW_MAX_ANSWER - 100, 100), TW_OK);
    assert_int_equal(conclude_pair(TW_MAX_ANSWER - 100, 101), TW_ERROR_LIMIT);
}

static void base64_counts_as_it_is_sent(void **state) {
    (void)state;
    size_t most = (size_t)TW_MAX_ANSWER / 4 * 3;
    tw_bytes picture = {calloc(most + 1, 1), most + 1};
    cJSON *result = cJSON_CreateObject();
    tw_error error;
    assert_false(tw_add_base64(result, "data", &picture, &error));
    assert_non_null(strstr(error.message, "512 MiB"));
    picture.size = most;
    assert_true(tw_add_base64(result, "data", &picture, &error));
    assert_int_equal(strlen(tw_member(result, "data")->valuestring), TW_MAX_ANSWER + strlen("\"\""));
    cJSON_Delete(result);
    free(picture.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pictures_of_a_batch_count_together),
        cmocka_unit_test(base64_counts_as_it_is_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
