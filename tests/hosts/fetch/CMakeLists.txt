# A project that gets Tonewire from the git repository at ${URL}, or without one, from an installed package.
cmake_minimum_required(VERSION 3.20)
project(twins CXX)

if(URL)
  include(FetchContent)
  set(TONEWIRE_INSPECTOR OFF)
  set(TONEWIRE_SCENES OFF)
  FetchContent_Declare(tonewire GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(tonewire)
else()
  find_package(tonewire 0.1 REQUIRED COMPONENTS static)
endif()

add_executable(twins ../twins.cpp)
target_link_libraries(twins PRIVATE $<IF:$<BOOL:${URL}>,tonewire::tonewire,tonewire::static>)
