# Against an installed Tonewire: cmake -S examples/embed -B build-embed && cmake --build build-embed
cmake_minimum_required(VERSION 3.20)
project(embed C)

if(NOT TARGET tonewire::tonewire)
  find_package(tonewire 0.1 REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)

add_executable(embed main.c renderer.c)
target_link_libraries(embed PRIVATE tonewire::tonewire glfw OpenGL::GL PkgConfig::CGLM m)
