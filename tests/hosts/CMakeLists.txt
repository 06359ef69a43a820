# Host programs that the end-to-end tests drive. The package tests build the same sources from outside.
enable_language(CXX)
add_executable(twins twins.cpp)
target_compile_options(twins PRIVATE -Wall -Wextra -pedantic $<$<BOOL:${TONEWIRE_WERROR}>:-Werror>)
target_link_libraries(twins PRIVATE tonewire::shared)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/embed embed)
tw_configure(embed)
