# tw_embed(TARGET SYMBOL FILE...) defines `const tw_embedded SYMBOL[]` (see embedded.h), naming each file
# without its folder. The assembler includes the bytes, so files may be binary or made by the build.
function(tw_embed target symbol)
  set(blobs "")
  set(rows "")
  set(paths "")
  foreach(file ${ARGN})
    get_filename_component(path ${file} ABSOLUTE)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER "${symbol}_${name}" id)
    list(APPEND paths ${path})
    string(APPEND blobs
      "extern __attribute__((visibility(\"hidden\"))) const char ${id}[], ${id}_end[];\n"
      "__asm__(\".pushsection .rodata\\n.balign 16\\n${id}: .incbin \\\"${path}\\\"\\n\"\n"
      "        \"${id}_end: .byte 0\\n.popsection\");\n")
    string(APPEND rows "    {\"${name}\", ${id}, ${id}_end},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include \"cmake/embedded.h\"\n${blobs}const tw_embedded ${symbol}[] = {\n${rows}    {0},\n};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE ${source})
endfunction()
