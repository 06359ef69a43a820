#include "image/exr_pixels.h"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <cstring>
#include <stdexcept>

namespace {

struct memory_stream : Imf::IStream {
    const tw_exr_rows &rows;
    uint64_t at = 0;

    explicit memory_stream(const tw_exr_rows &source) : IStream("memory"), rows(source) {}
    uint64_t tellg() override {
        return at;
    }
    void seekg(uint64_t position) override {
        at = position;
    }
    bool read(char *out, int count) override {
        if (at > rows.file_size || uint64_t(count) > rows.file_size - at) throw std::range_error("cut off");
        memcpy(out, rows.file + at, count);
        return (at += count) < rows.file_size;
    }
};

/* The buffer was sized by another parser's reading of the header. */
bool fits(const tw_exr_rows &rows, const Imf::Header &header) {
    const Imath::Box2i &window = header.dataWindow();
    return window.min.x == rows.left && window.max.x == rows.left + rows.width - 1;
}

/* The library wants the address of pixel (0, 0), which may lie outside the buffer. */
char *origin(const tw_exr_rows &rows, intptr_t pixel_size) {
    return (char *)((intptr_t)rows.pixels - ((intptr_t)rows.top * rows.width + rows.left) * pixel_size);
}

bool read_chroma(const tw_exr_rows &rows, memory_stream &stream) {
    std::string luminance = rows.channels[0];
    Imf::RgbaInputFile file(stream, luminance.substr(0, luminance.size() > 1 ? luminance.size() - 2 : 0), 0);
    if (rows.part != 0 || !fits(rows, file.header())) return false;
    file.setFrameBuffer((Imf::Rgba *)origin(rows, sizeof(Imf::Rgba)), 1, rows.width);
    file.readPixels(rows.top, rows.top + rows.height - 1);
    return true;
}

bool read_channels(const tw_exr_rows &rows, memory_stream &stream) {
    Imf::MultiPartInputFile file(stream, 0, false);
    Imf::InputPart part(file, rows.part);
    if (!fits(rows, part.header())) return false;
    Imf::FrameBuffer buffer;
    int sample_size = rows.halves ? 2 : 4, pixel_size = sample_size * rows.channel_count;
    for (int c = 0; c < rows.channel_count; c++)
        buffer.insert(rows.channels[c] ? rows.channels[c] : "tonewire.absent." + std::to_string(c),
                      Imf::Slice(rows.halves ? Imf::HALF : Imf::FLOAT,
                                 origin(rows, pixel_size) + c * sample_size, pixel_size,
                                 size_t(pixel_size) * rows.width, 1, 1, c == 3));
    part.setFrameBuffer(buffer);
    part.readPixels(rows.top, rows.top + rows.height - 1);
    return true;
}

} // namespace

bool tw_exr_read_rows(const tw_exr_rows *rows) try {
    memory_stream stream(*rows);
    return rows->chroma ? read_chroma(*rows, stream) : read_channels(*rows, stream);
} catch (...) {
    return false;
}
