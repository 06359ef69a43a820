#include "tests/support/support.h"

#include <ftw.h>
#include <stdlib.h>

static char scratch[] = "/tmp/tonewire-test-XXXXXX";

void test_check_error(const tw_error *error, tw_error_id id, const char *text) {
    if (error->id != id || !strstr(error->message, text))
        fail_msg("expected error %d with \"%s\", got %d: %s", id, text, error->id, error->message);
}

void test_check_between(const char *what, double value, double low, double high) {
    if (!(value >= low && value <= high)) fail_msg("%s is %g, outside %g..%g", what, value, low, high);
}

static const char *join(const char *folder, const char *name) {
    static char arena[1 << 20];
    static size_t used;
    char *path = arena + used;
    used += (size_t)snprintf(path, sizeof arena - used, "%s/%s", folder, name) + 1;
    assert_true(used < sizeof arena);
    return path;
}

const char *test_file(const char *name) {
    return join(TW_TESTS_DIR, name);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_scratch(const char *name) {
    if (strstr(scratch, "XXXXXX")) {
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    return join(scratch, name);
}

const char *test_public_file(const char *name) {
    const char *folder = getenv("TONEWIRE_TEST_DATA");
    if (!folder) skip();
    return join(folder, name);
}

const char *test_write(const char *name, const char *text) {
    const char *path = test_scratch(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}
