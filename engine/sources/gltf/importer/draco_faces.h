/* assimp 5.2 decodes a Draco mesh's 32-bit indices and then loses them, and Draco has no C interface. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
#endif
    /* Fills `indices` with three for each face. Returns 0 if the mesh is damaged or has fewer faces. */
    int
    tw_draco_faces(const void *data, size_t size, uint32_t *indices, size_t face_count);
