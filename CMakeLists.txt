cmake_minimum_required(VERSION 3.20)
project(tonewire VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "An HDR post stack that a browser, a script or an agent can see and steer")

option(TONEWIRE_INSPECTOR "Build the browser inspector into the server (needs Node)" ON)
option(TONEWIRE_SCENES "Build the 3D scenes and the glTF importer (needs assimp)" ON)
option(TONEWIRE_CLI "Build the tonewire command" ON)
option(TONEWIRE_TESTS "Build the tests (needs cmocka)" OFF)
option(TONEWIRE_WERROR "Treat warnings as errors" OFF)
set(TONEWIRE_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/rooms.cmake)
include(cmake/embed.cmake)
include(cmake/glad.cmake)

foreach(room image post engine engine/sources engine/measure protocol server)
  add_subdirectory(${room})
endforeach()
include(cmake/library.cmake)

if(TONEWIRE_CLI)
  add_subdirectory(cli)
endif()
if(TONEWIRE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
