# Each NAME.c is a benchmark program, bench_NAME. They print figures and assert nothing about time.
file(GLOB programs CONFIGURE_DEPENDS *.c)
pkg_check_modules(PLACEBO QUIET IMPORTED_TARGET libplacebo<5)
if(NOT PLACEBO_FOUND)
  list(FILTER programs EXCLUDE REGEX "/placebo\\.c$")
endif()

foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(bench_${name} ${program})
  tw_configure(bench_${name})
  target_link_libraries(bench_${name} PRIVATE tonewire_static)
endforeach()

if(PLACEBO_FOUND)
  target_sources(bench_placebo PRIVATE ${PROJECT_SOURCE_DIR}/cli/bench_tools.c)
  target_link_libraries(bench_placebo PRIVATE PkgConfig::PLACEBO)
endif()
