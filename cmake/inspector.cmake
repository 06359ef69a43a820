# tw_embed_inspector(TARGET) bundles web_ui/ and defines `const tw_embedded tw_inspector_files[]` in TARGET.
# NAME.gz, where it is present, holds the same bytes as NAME, gzipped.
function(tw_embed_inspector target)
  find_program(TW_NODE NAMES node nodejs)
  if(NOT TW_NODE)
    message(FATAL_ERROR "The inspector is bundled with Node.js. Run scripts/setup, or pass -DTONEWIRE_INSPECTOR=OFF.")
  endif()

  set(ui ${PROJECT_SOURCE_DIR}/web_ui)
  set(folder ${PROJECT_BINARY_DIR}/generated/inspector)
  set(files index.html icon.svg inspector.js inspector.js.gz inspector.css inspector.css.gz)
  list(TRANSFORM files PREPEND ${folder}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ui}/src/* ${ui}/static/*)

  add_custom_command(OUTPUT ${files}
    COMMAND ${TW_NODE} ${ui}/tools/bundle.mjs ${folder}
    DEPENDS ${sources} ${ui}/tools/bundle.mjs ${ui}/tsconfig.json ${PROJECT_SOURCE_DIR}/package-lock.json
    COMMENT "Bundling the inspector"
    VERBATIM)
  target_sources(${target} PRIVATE ${files})
  tw_embed(${target} tw_inspector_files ${files})
endfunction()
