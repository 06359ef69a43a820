// A C++ host without a window: two engines and two servers on one context, showing flat red and flat green.
// It prints their links. SIGUSR1 makes it stop drawing, or start again, and SIGTERM ends it.
#include <GL/glcorearb.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#include <tonewire/server.h>

#define GL(TYPE, name) reinterpret_cast<TYPE>(tw_context_loader(name))

static const int width = 48, height = 32;
static volatile std::sig_atomic_t stopping, resting;
static tw_error error;

template <typename T> static T check(T result) {
    if (result) return result;
    std::fprintf(stderr, "%s\n", error.message);
    std::exit(1);
}

class Twin {
    tw_engine *engine;
    tw_server *server;
    tw_frame frame{};

  public:
    Twin(float red, float green) {
        const float color[] = {red, green, 0, 1};
        GL(PFNGLCREATETEXTURESPROC, "glCreateTextures")(GL_TEXTURE_2D, 1, &frame.color);
        GL(PFNGLTEXTURESTORAGE2DPROC, "glTextureStorage2D")(frame.color, 1, GL_RGBA16F, width, height);
        GL(PFNGLCLEARTEXIMAGEPROC, "glClearTexImage")(frame.color, 0, GL_RGBA, GL_FLOAT, color);

        const tw_engine_desc defaults{};
        tw_server_desc desc{};
        desc.engine = engine = check(tw_engine_create(&defaults, &error));
        check(tw_engine_attach(engine, tw_context_loader, false, &error));
        check(tw_engine_use_preset(engine, "neutral", &error));
        server = check(tw_server_create(&desc, &error));
        std::printf("%s\n", tw_server_link(server));
    }

    ~Twin() {
        tw_server_destroy(server);
        tw_engine_destroy(engine);
    }

    void draw() {
        tw_engine_begin_frame(engine, width, height);
        check(tw_engine_end_frame(engine, &frame, &error));
    }
};

int main() {
    std::signal(SIGTERM, [](int) { stopping = 1; });
    std::signal(SIGUSR1, [](int) { resting = !resting; });
    tw_context *context = check(tw_context_create(std::getenv("TONEWIRE_TEST_DEVICE"), &error));
    {
        Twin twins[] = {{0.25f, 0}, {0, 0.25f}};
        std::fflush(stdout);
        for (; !stopping; usleep(10000))
            for (Twin &twin : twins)
                if (!resting) twin.draw();
    }
    tw_context_destroy(context);
}
