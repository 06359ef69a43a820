# The importer is a program that the library carries inside it. Only this program links assimp.
enable_language(CXX)
pkg_check_modules(TW_IMPORTER REQUIRED QUIET IMPORTED_TARGET assimp draco libcjson libcrypto)
find_library(TW_MESHOPTIMIZER meshoptimizer REQUIRED)

# From an archive the linker takes just what is used: the decoders, the JSON parser and the roots.
add_library(tw_gltf_borrowed STATIC $<TARGET_OBJECTS:tw_image> $<TARGET_OBJECTS:tw_image_exr>
  $<TARGET_OBJECTS:tw_engine> $<TARGET_OBJECTS:tw_scene>)
get_property(libraries GLOBAL PROPERTY TW_LIBRARIES)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tw_gltf_importer ${sources})
tw_configure(tw_gltf_importer)
set_target_properties(tw_gltf_importer PROPERTIES
  OUTPUT_NAME tonewire-gltf RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} DEBUG_POSTFIX "" LINKER_LANGUAGE C)
string(COMPARE NOTEQUAL "${TONEWIRE_SANITIZE}" "" sanitized)
target_compile_definitions(tw_gltf_importer PRIVATE CGLM_ALL_UNALIGNED TW_SANITIZED=${sanitized})
target_link_options(tw_gltf_importer PRIVATE LINKER:--as-needed $<$<CONFIG:Release>:-s>)

add_library(tw_gltf_draco STATIC draco_faces.cpp)
set_target_properties(tw_gltf_draco PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tw_gltf_draco PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tw_gltf_draco PRIVATE PkgConfig::TW_IMPORTER)

target_link_libraries(tw_gltf_importer PRIVATE
  tw_gltf_borrowed tw_gltf_draco ${libraries} PkgConfig::TW_IMPORTER ${TW_MESHOPTIMIZER} Threads::Threads m)
