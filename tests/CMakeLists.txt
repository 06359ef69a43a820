# Each tests/ROOM/test_NAME.c is a cmocka program, ROOM_NAME, linked with its folder's other .c files.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

function(tw_configure_test target)
  tw_configure(${target})
  target_compile_definitions(${target} PRIVATE TW_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE tonewire_static PkgConfig::CMOCKA)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${support})
tw_configure_test(test_support)

foreach(room image post taa engine scene gltf measure batch protocol server)
  file(GLOB programs CONFIGURE_DEPENDS ${room}/test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${room}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  foreach(program ${programs})
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "${room}_\\1" name ${program})
    add_executable(${name} ${program} ${helpers} $<TARGET_OBJECTS:test_support>)
    tw_configure_test(${name})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endforeach()

# Each tests/e2e/NAME.test.mjs drives the real binary from Node's test runner.
find_program(NODE node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS e2e/*.test.mjs)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e_${name} COMMAND ${NODE} ${script})
  set_tests_properties(e2e_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT TONEWIRE=$<TARGET_FILE:tonewire>)
endforeach()

add_subdirectory(bench)
add_subdirectory(hosts)
add_subdirectory(fuzz)
