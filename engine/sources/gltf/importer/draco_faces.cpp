#include "engine/sources/gltf/importer/draco_faces.h"

#include <draco/compression/decode.h>

int tw_draco_faces(const void *data, size_t size, uint32_t *indices, size_t face_count) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    draco::Mesh mesh;
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok() || mesh.num_faces() < face_count)
        return 0;
    for (uint32_t face = 0; face < face_count; face++)
        for (draco::PointIndex corner : mesh.face(draco::FaceIndex(face)))
            *indices++ = corner.value();
    return 1;
}
