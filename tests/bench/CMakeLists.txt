# Each NAME.c is a benchmark program, bench_NAME. They print figures and assert nothing about time.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(bench_${name} ${program})
  tw_configure(bench_${name})
  target_link_libraries(bench_${name} PRIVATE tonewire_static)
endforeach()
