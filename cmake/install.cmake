# What `cmake --install` puts in place, and the Debian package of the same files that `cpack` makes.
include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(made ${PROJECT_BINARY_DIR}/package)

# ---- The library ----

get_property(packages GLOBAL PROPERTY TW_PACKAGES)
list(REMOVE_DUPLICATES packages)
list(JOIN packages " " TW_PACKAGE_NAMES)
foreach(package ${packages})
  list(APPEND flags ${TW_${package}_LDFLAGS})
endforeach()
list(REMOVE_DUPLICATES flags)
list(JOIN flags " " TW_LINK_FLAGS)
file(RELATIVE_PATH TW_LIB_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${templates}/tonewire.pc.in ${made}/tonewire.pc @ONLY)
configure_file(${templates}/tonewire-config.cmake.in ${made}/tonewire-config.cmake @ONLY)
write_basic_package_version_file(${made}/tonewire-config-version.cmake COMPATIBILITY SameMinorVersion)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tonewire)
install(TARGETS tonewire_shared tonewire_static EXPORT tonewire-targets)
install(EXPORT tonewire-targets NAMESPACE tonewire:: DESTINATION ${cmake_folder})
install(FILES ${made}/tonewire-config.cmake ${made}/tonewire-config-version.cmake DESTINATION ${cmake_folder})
install(FILES ${made}/tonewire.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/tonewire TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

# ---- The command ----

if(TONEWIRE_CLI)
  # Made from the command's own --help, so they cannot fall behind it.
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  set(manuals ${made}/tonewire.1.gz ${made}/tonewire.bash ${made}/_tonewire ${made}/tonewire.fish)
  add_custom_command(OUTPUT ${manuals}
    COMMAND Python3::Interpreter ${templates}/manuals.py $<TARGET_FILE:tonewire> ${made}
    DEPENDS tonewire ${templates}/manuals.py ${templates}/tonewire.1.in ${templates}/tonewire.bash.in
    COMMENT "Writing the man page and shell completions"
    VERBATIM)
  add_custom_target(tonewire_manuals ALL DEPENDS ${manuals})

  install(TARGETS tonewire)
  install(FILES ${made}/tonewire.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/tonewire.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tonewire)
  install(FILES ${made}/_tonewire DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  install(FILES ${made}/tonewire.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

  # The unit names the program by its full path, which only the installation knows.
  install(CODE "
    get_filename_component(TW_PROGRAM \"${CMAKE_INSTALL_BINDIR}/tonewire\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
    configure_file(\"${templates}/tonewire.service.in\" \"${made}/tonewire.service\" @ONLY)")
  install(FILES ${made}/tonewire.service DESTINATION lib/systemd/user)
endif()

# ---- The Debian package ----

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tonewire project")
set(CPACK_PACKAGE_DESCRIPTION "The tonewire command, and the library and headers that embed it in an OpenGL program.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# libEGL loads the driver, so nothing links to one. Mesa's has llvmpipe, for machines without a GPU.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-mesa0 | libegl-vendor, libgl1-mesa-dri | libegl-vendor")
if(TARGET tw_gltf_importer)
  get_target_property(folder tw_gltf_importer RUNTIME_OUTPUT_DIRECTORY)
  get_target_property(name tw_gltf_importer OUTPUT_NAME)
  set(CPACK_TW_IMPORTER ${folder}/${name})
  set(CPACK_PROJECT_CONFIG_FILE ${templates}/importer-depends.cmake)
endif()
include(CPack)
