# Generates the OpenGL loader. With --mx its functions live in a struct, not in globals, and its two entry
# points take our prefix, so a host program can link its own glad beside it.
find_program(TW_GLAD NAMES glad PATHS /usr/bin NO_DEFAULT_PATH)
find_program(TW_GLAD NAMES glad REQUIRED)
set(TW_GLAD_RENAMES gladLoadGLContext=tw_gl_load gladLoadGLContextUserPtr=tw_gl_load_with)

set(extensions GL_EXT_texture_filter_anisotropic,GL_KHR_parallel_shader_compile,GL_NVX_gpu_memory_info)
set(folder ${PROJECT_BINARY_DIR}/generated)
if(NOT EXISTS ${folder}/src/gl.c OR NOT TW_GLAD_EXTENSIONS STREQUAL extensions)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    ${TW_GLAD} --quiet --reproducible --api gl:core=4.5 --extensions ${extensions} --out-path ${folder} c --mx)
  set(TW_GLAD_EXTENSIONS ${extensions} CACHE INTERNAL "")
endif()

add_library(tw_glad OBJECT ${folder}/src/gl.c)
tw_configure(tw_glad)
target_compile_options(tw_glad PRIVATE -w)
set_property(GLOBAL APPEND PROPERTY TW_ROOMS tw_glad)
