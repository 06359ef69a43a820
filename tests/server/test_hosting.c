/* The server as a guest in somebody else's program. The engine is never attached: there is no OpenGL here. */
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/instance.h"
#include "tests/support/support.h"

static tw_engine *engine;

static int create_engine(void **state) {
    (void)state;
    setenv("XDG_RUNTIME_DIR", test_scratch("run"), 1);
    unsetenv("TONEWIRE_TOKEN");
    engine =
        tw_engine_create(&(tw_engine_desc){.preset_dir = test_scratch("presets"), .cache_dir = ""}, NULL);
    return !engine;
}

static int destroy_engine(void **state) {
    (void)state;
    tw_engine_destroy(engine);
    return 0;
}

static tw_server *start(tw_server_desc desc) {
    tw_error error;
    desc.engine = engine;
    tw_server *server = tw_server_create(&desc, &error);
    assert_ok(server);
    return server;
}

/* Sends a request, and leaves the connection open. */
static int send_request(const tw_server *server, const char *line, const char *token, const char *rest) {
    struct sockaddr_in address = {AF_INET, htons(tw_server_port(server)), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    dprintf(fd, "%s HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s", line, token, rest);
    return fd;
}

static void expect_answer(int fd, const char *part) {
    char answer[4096] = "";
    assert_true(recv(fd, answer, sizeof answer - 1, MSG_WAITALL) > 0);
    close(fd);
    if (!strstr(answer, part)) fail_msg("no \"%s\" in %s", part, answer);
}

static int count_entries(const char *folder) {
    int count = 0;
    DIR *listing = opendir(folder);
    while (listing && readdir(listing))
        count++;
    if (listing) closedir(listing);
    return count;
}

static void answers_before_there_is_a_context(void **state) {
    (void)state;
    tw_server *server = start((tw_server_desc){0});
    const char *post = "Content-Length: 47\r\n\r\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"loop.status\"}";
    expect_answer(send_request(server, "POST /rpc", tw_server_token(server), post), "\"result\"");

    /* This one waits for a render thread that never comes. */
    int waiting = send_request(server, "GET /capture.png", tw_server_token(server), "\r\n");
    expect_answer(send_request(server, "GET /healthz", "", "\r\n"), "200 OK");
    tw_server_destroy(server);
    close(waiting);
}

static void two_servers_keep_apart(void **state) {
    (void)state;
    tw_server *listed = start((tw_server_desc){0}), *unlisted = start((tw_server_desc){.unlisted = true});
    expect_answer(send_request(unlisted, "GET /metrics", tw_server_token(listed), "\r\n"), "401");

    tw_error error;
    tw_server_desc same_port = {.engine = engine, .port = tw_server_port(listed)};
    assert_fails(tw_server_create(&same_port, &error), TW_ERROR_BUSY, "--port");
    tw_instance found;
    assert_int_equal(tw_instance_find(0, &found, NULL), 1);
    assert_string_equal(found.token, tw_server_token(listed));

    tw_server_destroy(listed);
    assert_fails(tw_instance_find(0, &found, &error), TW_ERROR_NOT_FOUND, "no daemon");
    expect_answer(send_request(unlisted, "GET /metrics", tw_server_token(unlisted), "\r\n"), "200 OK");
    tw_server_destroy(unlisted);
}

static void stopping_one_server_leaves_anothers_requests_alone(void **state) {
    (void)state;
    tw_server *staying = start((tw_server_desc){0});
    int waiting = send_request(staying, "GET /capture.png", tw_server_token(staying), "\r\n");
    for (int i = 0; i < 10; i++) {
        tw_server *leaving = start((tw_server_desc){0});
        int cut_short = send_request(leaving, "GET /capture.png", tw_server_token(leaving), "\r\n");
        expect_answer(send_request(leaving, "GET /healthz", "", "\r\n"), "200 OK");
        tw_server_destroy(leaving);
        close(cut_short);
    }
    char answer[1024] = ""; /* none yet, or a time-out on a slow machine */
    recv(waiting, answer, sizeof answer - 1, MSG_DONTWAIT);
    assert_null(strstr(answer, "stopping"));
    close(waiting);
    tw_server_destroy(staying);
}

/* A host may block a signal at any time, to take it with sigwait. No thread of ours may die of it instead. */
static void takes_none_of_the_hosts_signals(void **state) {
    (void)state;
    sigset_t wanted, before;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR2);
    tw_server *server = start((tw_server_desc){0});
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    kill(getpid(), SIGUSR2);
    assert_int_equal(sigwaitinfo(&wanted, NULL), SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    tw_server_destroy(server);
}

static void listed_origins_may_read_answers(void **state) {
    (void)state;
    const char *origins[] = {"https://tools.example.test", NULL};
    const char *from_tools = "Origin: https://tools.example.test\r\n"
                             "Access-Control-Request-Headers: authorization\r\n\r\n";
    tw_server *server = start((tw_server_desc){.allowed_origins = origins, .token = "key"});
    expect_answer(send_request(server, "OPTIONS /rpc", "", from_tools), "Allow-Headers: authorization");
    expect_answer(send_request(server, "GET /metrics", "key", from_tools),
                  "Origin: https://tools.example.test");
    expect_answer(send_request(server, "GET /metrics", "", from_tools), "401");
    expect_answer(send_request(server, "GET /metrics", "key", "Origin: http://tools.example.test\r\n\r\n"),
                  "403");
    tw_server_destroy(server);
}

static void leaves_signals_and_stderr_alone(void **state) {
    (void)state;
    signal(SIGPIPE, SIG_DFL);
    int own_stderr = dup(STDERR_FILENO), log = open(test_write("stderr", ""), O_WRONLY);
    dup2(log, STDERR_FILENO);
    tw_server *server = start((tw_server_desc){0});
    close(send_request(server, "GET /inspector.js", "", "\r\n"));
    expect_answer(send_request(server, "NONSENSE /", "", "\r\n"), "403");
    tw_server_destroy(server);
    dup2(own_stderr, STDERR_FILENO);

    struct stat status;
    fstat(log, &status);
    close(log);
    close(own_stderr);
    assert_int_equal(status.st_size, 0);
    assert_true(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    assert_false(sigismember(&blocked, SIGPIPE) || sigismember(&blocked, SIGINT));
}

/* Memory is the leak sanitizer's to check, on this same test. */
static void leaves_nothing_behind_whether_or_not_it_starts(void **state) {
    (void)state;
    const char *missing[] = {"/no/such/folder", NULL}, *url[] = {"http://a.test/", NULL};
    const tw_server_desc failing[] = {
        {engine, .port = 65536},          {engine, .listen = "nowhere"},
        {engine, .roots = missing},       {engine, .allowed_hosts = url},
        {engine, .allowed_origins = url}, {engine, .tls_cert = "/", .tls_key = "/"},
    };
    int descriptors = count_entries("/proc/self/fd");
    for (size_t i = 0; i < sizeof failing / sizeof *failing; i++) {
        tw_error error = {0};
        assert_null(tw_server_create(&failing[i], &error));
        assert_int_not_equal(error.id, TW_OK);

        tw_server *server = start((tw_server_desc){.listen = "localhost"});
        int unfinished =
            send_request(server, "POST /rpc", tw_server_token(server), "Content-Length: 9\r\n\r\n{");
        expect_answer(send_request(server, "GET /metrics", tw_server_token(server), "\r\n"), "200 OK");
        tw_server_destroy(server);
        close(unfinished);
    }
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_before_there_is_a_context),
        cmocka_unit_test(two_servers_keep_apart),
        cmocka_unit_test(stopping_one_server_leaves_anothers_requests_alone),
        cmocka_unit_test(takes_none_of_the_hosts_signals),
        cmocka_unit_test(listed_origins_may_read_answers),
        cmocka_unit_test(leaves_signals_and_stderr_alone),
        cmocka_unit_test(leaves_nothing_behind_whether_or_not_it_starts),
    };
    return cmocka_run_group_tests(tests, create_engine, destroy_engine);
}
