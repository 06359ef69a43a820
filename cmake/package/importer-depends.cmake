# Run by cpack. The glTF importer is a program inside the library, where dpkg-shlibdeps would not look.
if(CPACK_GENERATOR STREQUAL DEB)
  set(folder ${CPACK_TW_IMPORTER}-depends)
  file(WRITE ${folder}/debian/control "")
  execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${CPACK_TW_IMPORTER} WORKING_DIRECTORY ${folder}
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" ", " found "${found}")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
endif()
