/* The parts of the server that need no socket. */
#include <stdlib.h>

#include "server/chunked.h"
#include "server/outbox.h"
#include "tests/support/support.h"

/* Decodes `text` in pieces of `step` bytes. */
static tw_chunked_state decode(const char *text, size_t size, size_t step, char body[256]) {
    tw_chunked decoder = {0};
    for (size_t at = 0; at < size; at += step) {
        size_t piece = size - at < step ? size - at : step;
        memcpy(body, text + at, piece);
        body += tw_chunked_decode(&decoder, body, piece);
    }
    *body = '\0';
    return decoder.state;
}

static void chunks_decode_however_they_are_split(void **state) {
    (void)state;
    const char text[] = "5\r\nab\r\nc\r\n0A;name=value\r\n0123456789\r\n0\r\nTrailer: x\r\n\r\n";
    char body[256];
    for (size_t step = 1; step <= strlen(text); step++) {
        assert_int_equal(decode(text, strlen(text), step, body), TW_CHUNKED_DONE);
        assert_string_equal(body, "ab\r\nc0123456789");
    }
    for (size_t size = 0; size < strlen(text); size++)
        assert_true(decode(text, size, 7, body) < TW_CHUNKED_DONE);
}

static void bad_chunks_are_malformed(void **state) {
    (void)state;
    const char *texts[] = {"\r\n", "x\r\n", "-1\r\n", "0x1\r\n", "1\r\nab\r\n", "10000000000000000\r\n"};
    char body[256];
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_int_equal(decode(texts[i], strlen(texts[i]), 100, body), TW_CHUNKED_MALFORMED);
}

static size_t take(tw_outbox *outbox) {
    size_t size = tw_outbox_peek(outbox).iov_len;
    if (size) tw_outbox_advance(outbox, size);
    return size;
}

static void small_messages_share_a_slice_and_large_ones_span_several(void **state) {
    (void)state;
    static char large[TW_SLICE_SIZE + 5];
    tw_outbox outbox;
    tw_outbox_init(&outbox);
    tw_outbox_add(&outbox, (struct iovec){"a", 1}, (struct iovec){"bc", 2}, false);
    tw_outbox_add(&outbox, (struct iovec){0}, (struct iovec){"d", 1}, false);
    tw_outbox_add(&outbox, (struct iovec){0}, (struct iovec){large, sizeof large}, true);
    tw_outbox_add(&outbox, (struct iovec){0}, (struct iovec){"late", 4}, false);

    assert_memory_equal(tw_outbox_peek(&outbox).iov_base, "abcd", 4);
    assert_int_equal(take(&outbox), 4);
    assert_false(tw_outbox_is_midway(&outbox));
    assert_int_equal(take(&outbox), TW_SLICE_SIZE);
    assert_true(tw_outbox_is_midway(&outbox));
    assert_int_equal(take(&outbox), 5);
    assert_int_equal(take(&outbox), 0);
    assert_true(tw_outbox_look(&outbox).ended);
    tw_outbox_free(&outbox);
}

static void the_backlog_is_bounded(void **state) {
    (void)state;
    tw_outbox outbox;
    tw_outbox_init(&outbox);
    struct iovec nearly_all = {calloc(1, TW_MAX_BACKLOG), TW_MAX_BACKLOG - 1}, byte = {"a", 1};
    tw_outbox_add(&outbox, (struct iovec){0}, nearly_all, false);
    tw_outbox_add(&outbox, (struct iovec){0}, byte, false);
    assert_false(tw_outbox_look(&outbox).broken);
    tw_outbox_add(&outbox, (struct iovec){0}, byte, false);
    assert_true(tw_outbox_look(&outbox).broken);
    tw_outbox_free(&outbox);
    free(nearly_all.iov_base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_decode_however_they_are_split),
        cmocka_unit_test(bad_chunks_are_malformed),
        cmocka_unit_test(small_messages_share_a_slice_and_large_ones_span_several),
        cmocka_unit_test(the_backlog_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
