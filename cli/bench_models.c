/* Times loading a model that is made on the spot, and watches memory while models come and go. */
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/bench.h"
#include "engine/shot.h"
#include "image/encode.h"
#include "image/file.h"

enum { TIMED_LOADS = 5, LOADS_IN_TURN = 100, WARM_LOADS = 10 };

/* A sheet of `side` by `side` vertices: positions, uvs, then indices. */
static void write_sheet(FILE *file, uint32_t side) {
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            fwrite((float[]){x, y, sinf(0.2f * x) * cosf(0.2f * y)}, sizeof(float), 3, file);
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            fwrite((float[]){(float)x / side, (float)y / side}, sizeof(float), 2, file);
    for (uint32_t i = 0; i < side * (side - 1); i++)
        if ((i + 1) % side)
            fwrite((uint32_t[]){i, i + 1, i + side, i + 1, i + side + 1, i + side}, sizeof(uint32_t), 6,
                   file);
}

/* Grainy enough to compress as a photograph does. */
static bool make_texture(int side, tw_bytes *png, tw_error *error) {
    tw_image image = {side, side, 3, TW_U8, NULL};
    if (!tw_image_alloc(&image, error)) return false;
    uint32_t noise = 1;
    for (size_t i = 0; i < tw_image_size(&image); i++)
        ((uint8_t *)image.pixels)[i] = 120 + ((noise = noise * 1664525 + 1013904223) >> 29);
    bool encoded = tw_png_encode(&image, NULL, png, error);
    tw_image_free(&image);
    return encoded;
}

/* Returns the size of the .glb, or 0. */
static long write_model(const char *path, uint32_t side, tw_error *error) {
    tw_bytes png;
    if (!make_texture(4 * (int)side, &png, error)) return 0;
    uint32_t vertices = side * side, indices = 6 * (side - 1) * (side - 1),
             sheet = 20 * vertices + 4 * indices;
    uint32_t padding = -png.size % 4, body = sheet + png.size + padding;
    char json[1024];
    uint32_t length =
        snprintf(
            json, sizeof json,
            "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"indices\":2,"
            "\"material\":0}]}],"
            "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],"
            "\"textures\":[{\"source\":0}],\"images\":[{\"bufferView\":1}],\"buffers\":[{\"byteLength\":%u}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u},{\"buffer\":0,\"byteOffset\":%u,"
            "\"byteLength\":%zu}],"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%u},"
            "{\"bufferView\":0,\"byteOffset\":%u,\"componentType\":5126,\"type\":\"VEC2\",\"count\":%u},"
            "{\"bufferView\":0,\"byteOffset\":%u,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%u}]}  "
            " ",
            body, sheet, sheet, png.size, vertices, 12 * vertices, vertices, 20 * vertices, indices) /
        4 * 4;

    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite((uint32_t[]){0x46546C67, 2, 28 + length + body, length, 0x4E4F534A}, sizeof(uint32_t), 5,
               file);
        fwrite(json, 1, length, file);
        fwrite((uint32_t[]){body, 0x004E4942}, sizeof(uint32_t), 2, file);
        write_sheet(file, side);
        fwrite(png.data, 1, png.size, file);
        fwrite("\0\0", 1, padding, file);
    }
    free(png.data);
    return file && !fclose(file) ? 28 + length + body : tw_fail_errno(error, "write", path);
}

/* Loads the model and draws it, small. The times run from the start to the end of each. */
static bool load_and_draw(tw_engine *engine, const char *path, double *load_ms, double *drawn_ms,
                          tw_error *error) {
    double start = tw_bench_clock_ms();
    if (!tw_engine_load(engine, path, NULL, error)) return false;
    *load_ms = tw_bench_clock_ms() - start;
    for (uint64_t before = tw_engine_picture_count(engine); tw_engine_picture_count(engine) == before;)
        if (!tw_engine_tick(engine, 0.1, error)) return false;
    *drawn_ms = tw_bench_clock_ms() - start;
    return true;
}

static bool time_loading(tw_engine *engine, const char *path, cJSON *result, tw_error *error) {
    long size = write_model(path, 280, error);
    double loads[TIMED_LOADS], draws[TIMED_LOADS];
    for (int i = 0; i < TIMED_LOADS; i++)
        if (!size || !load_and_draw(engine, path, &loads[i], &draws[i], error)) return false;
    cJSON_AddNumberToObject(result, "file_mb", (double)size / 1e6);
    cJSON_AddNumberToObject(result, "load_ms", tw_bench_percentile(loads, TIMED_LOADS, 0.5));
    cJSON_AddNumberToObject(result, "first_picture_ms", tw_bench_percentile(draws, TIMED_LOADS, 0.5));
    return true;
}

/* Without what malloc holds ready for reuse. */
static double resident_mib(void) {
    malloc_trim(0);
    char text[128] = "", *resident;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file) fgets(text, sizeof text, file), fclose(file);
    strtol(text, &resident, 10);
    return (double)strtol(resident, NULL, 10) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static bool watch_memory(tw_engine *engine, const char *path, cJSON *result, tw_error *error) {
    for (int i = 0; i < WARM_LOADS + LOADS_IN_TURN; i++) {
        if (i == WARM_LOADS) cJSON_AddNumberToObject(result, "before_mib", resident_mib());
        double ms;
        if (!write_model(path, 60 + i % 10, error) || !load_and_draw(engine, path, &ms, &ms, error))
            return false;
    }
    cJSON_AddNumberToObject(result, "after_mib", resident_mib());
    return true;
}

cJSON *tw_bench_models(const tw_bench *bench, tw_error *error) {
    (void)bench;
    char path[] = P_tmpdir "/tonewire-bench-XXXXXX.glb";
    int descriptor = mkstemps(path, sizeof ".glb" - 1);
    if (descriptor < 0) return tw_fail_errno(error, "make", path), NULL;
    close(descriptor);

    cJSON *result = cJSON_CreateObject();
    tw_engine *engine =
        tw_engine_create(&(tw_engine_desc){.width = 160, .height = 90, .paused = true}, error);
    bool ok = engine && tw_engine_attach(engine, tw_context_loader, true, error) &&
              time_loading(engine, path, cJSON_AddObjectToObject(result, "textured_sheet"), error) &&
              watch_memory(engine, path, cJSON_AddObjectToObject(result, "100_models_in_turn"), error);
    if (engine) tw_engine_destroy(engine);
    unlink(path);
    if (ok) return result;
    cJSON_Delete(result);
    return NULL;
}
