# How a room (a source folder with one job) is built. Each is an object library; library.cmake joins them.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The language, warnings and include paths of everything that this project compiles.
function(tw_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated/include)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE TW_VERSION="${PROJECT_VERSION}" ${TW_GLAD_RENAMES}
    TW_WITH_SCENES=$<BOOL:${TONEWIRE_SCENES}> TW_WITH_INSPECTOR=$<BOOL:${TONEWIRE_INSPECTOR}>)
  # Asserts guard against misuse of the API, so release builds keep them.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wstrict-prototypes -UNDEBUG -fno-math-errno
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${TONEWIRE_WERROR}>:-Werror>)
  if(TONEWIRE_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${TONEWIRE_SANITIZE} -fno-omit-frame-pointer -g)
    target_link_options(${target} PUBLIC -fsanitize=${TONEWIRE_SANITIZE})
  endif()
endfunction()

# Adds pkg-config modules to what the library links, and to the calling room's include path.
function(tw_use_packages target)
  foreach(package ${ARGN})
    pkg_check_modules(TW_${package} REQUIRED QUIET ${package})
    target_include_directories(${target} SYSTEM PRIVATE ${TW_${package}_INCLUDE_DIRS})
    set_property(GLOBAL APPEND PROPERTY TW_PACKAGES ${package})
    set_property(GLOBAL APPEND PROPERTY TW_LIBRARIES ${TW_${package}_LINK_LIBRARIES})
  endforeach()
endfunction()

# tw_room(NAME [PACKAGES module...]) builds the .c files of the calling folder as the target tw_NAME.
function(tw_room name)
  cmake_parse_arguments(ROOM "" "" "PACKAGES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  if(NOT sources)
    return()
  endif()
  add_library(tw_${name} OBJECT ${sources})
  tw_configure(tw_${name})
  tw_use_packages(tw_${name} ${ROOM_PACKAGES})
  set_property(GLOBAL APPEND PROPERTY TW_ROOMS tw_${name})
endfunction()
