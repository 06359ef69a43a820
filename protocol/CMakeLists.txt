tw_room(protocol PACKAGES libcjson)
