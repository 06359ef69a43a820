/* The only file system that assimp is given. */
#pragma once

#include <assimp/cfileio.h>

#include "engine/sources/gltf/importer/importer.h"

/* A file's name starts with its index in `files`, which must outlive the import. */
struct aiFileIO tw_memory_files(tw_slice *files);
