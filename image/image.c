#include "image/image.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

size_t tw_image_pixel_size(const tw_image *image) {
    static const size_t sample_sizes[] = {[TW_U8] = 1, [TW_F16] = 2, [TW_F32] = 4};
    return image->channels * sample_sizes[image->type];
}

size_t tw_image_row_size(const tw_image *image) {
    return tw_image_pixel_size(image) * image->width;
}

size_t tw_image_size(const tw_image *image) {
    return tw_image_row_size(image) * image->height;
}

void *tw_image_row(const tw_image *image, int y) {
    return (uint8_t *)image->pixels + tw_image_row_size(image) * y;
}

void *tw_image_pixel(const tw_image *image, int x, int y) {
    return (uint8_t *)tw_image_row(image, y) + tw_image_pixel_size(image) * x;
}

tw_image tw_image_span(const tw_image *image, int x, int y, int width) {
    return (tw_image){width, 1, image->channels, image->type, tw_image_pixel(image, x, y)};
}

bool tw_image_check_size(int64_t width, int64_t height, tw_error *error) {
    if (width < 1 || height < 1)
        return tw_fail(error, TW_ERROR_INVALID, "a picture of %lldx%lld has no pixels", (long long)width,
                       (long long)height);
    if (width > TW_IMAGE_MAX_SIDE || height > TW_IMAGE_MAX_SIDE)
        return tw_fail(error, TW_ERROR_LIMIT, "a picture of %lldx%lld is past the limit of %d pixels a side",
                       (long long)width, (long long)height, TW_IMAGE_MAX_SIDE);
    return true;
}

size_t tw_memory_budget(void) {
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), cap = 0;
    char line[32];
    FILE *container = fopen("/sys/fs/cgroup/memory.max", "re");
    if (container && fgets(line, sizeof line, container)) cap = strtoull(line, NULL, 10); /* "max" gives 0 */
    if (container) fclose(container);
    return (cap && cap < memory ? cap : memory) / 4;
}

bool tw_image_alloc(tw_image *image, tw_error *error) {
    assert(image->channels >= 1 && image->channels <= 4);
    image->pixels = NULL;
    if (!tw_image_check_size(image->width, image->height, error)) return false;
    size_t size = tw_image_size(image), mebibyte = 1 << 20;
    if (size > 64 * mebibyte && size > tw_memory_budget())
        return tw_fail(error, TW_ERROR_LIMIT,
                       "a picture of %dx%d needs %zu MiB, past the memory budget's limit of %zu MiB",
                       image->width, image->height, size / mebibyte, tw_memory_budget() / mebibyte);
    image->pixels = malloc(size);
    return image->pixels ||
           tw_fail(error, TW_ERROR_MEMORY, "no memory for a picture of %dx%d", image->width, image->height);
}

void tw_image_free(tw_image *image) {
    free(image->pixels);
    *image = (tw_image){0};
}

void tw_frame_data_free(tw_frame_data *data) {
    tw_image_free(&data->depth);
    tw_image_free(&data->motion);
    tw_image_free(&data->reactive);
    *data = (tw_frame_data){0};
}
