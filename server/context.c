#include "server/context.h"

#include "engine/thread.h"

struct lws_context *tw_lws_create(struct lws_context_creation_info info, struct lws_vhost **vhost) {
    static const lws_retry_bo_t no_pings = {0};
    info.options |= LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
    info.retry_and_idle_policy = &no_pings;
    info.http_proxy_address = "";
    info.alpn = "http/1.1";
    info.uid = info.gid = -1;

    /* It guards the process's state, not ours: two at once could each restore what the other had set. */
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    struct sigaction on_broken_pipe;
    sigaction(SIGPIPE, NULL, &on_broken_pipe);
    lws_set_log_level(0, NULL);
    struct lws_context *context = lws_create_context(&info);
    sigaction(SIGPIPE, &on_broken_pipe, NULL);
    pthread_mutex_unlock(&one_at_a_time);

    if (context && !(*vhost = lws_create_vhost(context, &info))) {
        lws_context_destroy(context);
        return NULL;
    }
    return context;
}

void tw_lws_destroy(struct lws_context *context) {
    sigset_t before = tw_block_signals(), broken_pipe;
    lws_context_destroy(context);
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
