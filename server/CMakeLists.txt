tw_room(server PACKAGES libwebsockets openssl)

if(TONEWIRE_INSPECTOR)
  include(${PROJECT_SOURCE_DIR}/cmake/inspector.cmake)
  tw_embed_inspector(tw_server)
endif()
