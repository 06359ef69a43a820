tw_room(methods PACKAGES libcjson)
