/* Times a daemon as its users meet it: a process of its own, through real sockets. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/bench.h"
#include "cli/client.h"
#include "image/file.h"

enum { MAX_SAMPLES = 2000, VIEWERS = 8, SPELL_MS = 2000 };

typedef struct subject {
    pid_t pid;
    tw_instance instance;
    tw_client *client;
    FILE *http; /* for pictures: libwebsockets' client reads a byte at a time, which would be timed too */
    const char *format;
    tw_error *error;
} subject;

static bool call(subject *s, const char *method, const char *params) {
    cJSON *result = tw_client_call(s->client, method, params, NULL, s->error);
    bool answered = result;
    cJSON_Delete(result);
    return answered;
}

/* Exposure reruns every pass after TAA. */
static bool set(subject *s, int round) {
    return call(s, "params.set",
                round % 2 ? "{\"values\":{\"exposure.ev\":0.25}}" : "{\"values\":{\"exposure.ev\":0.5}}");
}

static bool capture(subject *s, int round) {
    (void)round;
    dprintf(fileno(s->http),
            "GET /capture.%s?settle=false HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n",
            s->format, s->instance.token);
    static const char length_label[] = "Content-Length:";
    char text[1 << 16];
    bool found = fgets(text, sizeof text, s->http) && strstr(text, " 200 ");
    size_t left = 0, size = 1;
    while (found && fgets(text, sizeof text, s->http) && text[0] != '\r')
        if (!strncmp(text, length_label, strlen(length_label)))
            left = strtoul(text + strlen(length_label), NULL, 10);
    for (; left && size; left -= size)
        size = fread(text, 1, left < sizeof text ? left : sizeof text, s->http);
    return (found && !left) || tw_fail(s->error, TW_ERROR_IO, "the daemon gave no picture");
}

static bool set_and_capture(subject *s, int round) {
    return set(s, round) && capture(s, round);
}

/* The first round is not counted: it may compile a shader. */
static bool sample(subject *s, bool (*work)(subject *s, int round), const char *name, cJSON *result) {
    double times[MAX_SAMPLES];
    int count = 0;
    if (!work(s, 1)) return false;
    for (double begun = tw_bench_clock_ms(), now = begun;
         count < 5 || (count < MAX_SAMPLES && now - begun < SPELL_MS / 2.0); count++) {
        double start = now;
        if (!work(s, count)) return false;
        times[count] = (now = tw_bench_clock_ms()) - start;
    }
    cJSON *figures = cJSON_AddObjectToObject(result, name);
    cJSON_AddNumberToObject(figures, "p50_ms", tw_bench_percentile(times, count, 0.5));
    if (count >= 100) cJSON_AddNumberToObject(figures, "p99_ms", tw_bench_percentile(times, count, 0.99));
    return true;
}

typedef struct viewer {
    const tw_instance *instance;
    pthread_t thread;
    double fps;
    atomic_bool ended;
} viewer;

static void *watch(void *user) {
    static const char start[] = "{\"jsonrpc\":\"2.0\",\"method\":\"stream.start\"}";
    static const char acknowledge[] = "{\"jsonrpc\":\"2.0\",\"method\":\"stream.ack\"}";
    viewer *v = user;
    tw_client *client = tw_client_connect(v->instance, "/rpc", NULL);
    v->ended = !client;
    if (!client) return NULL;
    tw_client_send(client, start, strlen(start));
    double first = 0, span = 0;
    tw_received message;
    for (int pictures = 0; span < SPELL_MS && tw_client_receive(client, &message, NULL);) {
        if (!message.binary) continue;
        tw_client_send(client, acknowledge, strlen(acknowledge));
        if (!pictures) first = tw_bench_clock_ms();
        span = tw_bench_clock_ms() - first;
        if (pictures++) v->fps = (pictures - 1) * 1000 / span;
    }
    tw_client_destroy(client);
    v->ended = true;
    return NULL;
}

/* The clock makes 60 pictures a second. To see how many more can be delivered, a slider is dragged meanwhile.
 */
static bool measure_viewers(subject *s, bool dragging, cJSON *result) {
    viewer viewers[VIEWERS] = {0};
    int started = 0;
    for (; started < VIEWERS; started++) {
        viewers[started].instance = &s->instance;
        if (pthread_create(&viewers[started].thread, NULL, watch, &viewers[started])) break;
    }
    double rates[VIEWERS] = {0};
    for (int i = 0, round = 0; i < started; i++) {
        while (dragging && !viewers[i].ended && set(s, round++))
            usleep(2000);
        pthread_join(viewers[i].thread, NULL);
        rates[i] = viewers[i].fps;
    }
    double slowest = tw_bench_percentile(rates, VIEWERS, 0);
    cJSON_AddNumberToObject(
        result, dragging ? "slowest_of_8_viewers_dragging_fps" : "slowest_of_8_viewers_fps", slowest);
    return slowest > 0 || tw_fail(s->error, TW_ERROR_IO, "a viewer got no pictures");
}

static double processor_ms(pid_t pid) {
    clockid_t clock;
    struct timespec used = {0};
    if (!clock_getcpuclockid(pid, &clock)) clock_gettime(clock, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec * 1e-6;
}

static bool measure_rest(subject *s, cJSON *result) {
    if (!call(s, "loop.pause", NULL) || !call(s, "frame.stats", "{\"settle\":true}")) return false;
    double start = tw_bench_clock_ms(), used = processor_ms(s->pid);
    usleep(1000 * SPELL_MS);
    cJSON_AddNumberToObject(result, "idle_cpu_percent",
                            100 * (processor_ms(s->pid) - used) / (tw_bench_clock_ms() - start));
    return true;
}

static bool measure(subject *s, cJSON *result) {
    s->format = "png";
    if (!capture(s, 0) || !sample(s, set, "set_while_rendering", result) ||
        !measure_viewers(s, false, result) || !measure_rest(s, result) ||
        !sample(s, capture, "paused_png", result))
        return false;
    s->format = "jpg";
    return sample(s, capture, "paused_jpeg", result) &&
           sample(s, set_and_capture, "paused_set_then_jpeg", result) && measure_viewers(s, true, result);
}

static bool connect_to(subject *s) {
    while (!tw_instance_find(0, &s->instance, NULL)) {
        if (waitpid(s->pid, NULL, WNOHANG)) {
            s->pid = 0;
            return tw_fail(s->error, TW_ERROR_IO, "the daemon did not start; `tonewire serve` will say why");
        }
        usleep(500);
    }
    struct sockaddr_in address = {AF_INET, htons(s->instance.port), {htonl(INADDR_LOOPBACK)}, {0}};
    if (!(s->http = fdopen(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "r")) ||
        connect(fileno(s->http), (struct sockaddr *)&address, sizeof address))
        return tw_fail_errno(s->error, "connect to", s->instance.url);
    return (s->client = tw_client_connect(&s->instance, "/rpc", s->error)) && call(s, "loop.status", NULL);
}

static pid_t start_daemon(const tw_bench *bench, const char *size) {
    const char *device = bench->device_choice ? bench->device_choice : "auto";
    pid_t pid = fork();
    if (pid) return pid;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execl("/proc/self/exe", "tonewire", "serve", "--port", "0", "--size", size, "--device", device, NULL);
    _exit(EXIT_FAILURE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

cJSON *tw_bench_requests(const tw_bench *bench, tw_error *error) {
    char size[32], folder[] = "/tmp/tonewire-bench-XXXXXX";
    snprintf(size, sizeof size, "%s", bench->device->info.software ? "640x360" : "1920x1080");
    if (bench->width) snprintf(size, sizeof size, "%dx%d", bench->width, bench->height);
    /* The user's own daemons, and the tuning that they have not saved, stay out of it. */
    if (!mkdtemp(folder)) return tw_fail_errno(error, "make", folder), NULL;
    setenv("XDG_RUNTIME_DIR", folder, 1);
    setenv("XDG_STATE_HOME", folder, 1);
    setenv("XDG_DATA_HOME", folder, 1);

    cJSON *sizes = cJSON_CreateObject(), *result = cJSON_AddObjectToObject(sizes, size);
    double start = tw_bench_clock_ms();
    subject s = {.pid = start_daemon(bench, size), .error = error};
    bool ok = s.pid > 0 ? connect_to(&s) : tw_fail_errno(error, "start", "a daemon");
    cJSON_AddNumberToObject(result, "start_to_first_answer_ms", tw_bench_clock_ms() - start);
    ok = ok && measure(&s, result);

    tw_client_destroy(s.client);
    if (s.http) fclose(s.http);
    if (s.pid > 0 && !kill(s.pid, SIGTERM)) waitpid(s.pid, NULL, 0);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    if (ok) return sizes;
    cJSON_Delete(sizes);
    return NULL;
}
