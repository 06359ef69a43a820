tw_room(protocol PACKAGES libcjson libcrypto)
add_subdirectory(methods)
