tw_room(engine PACKAGES egl libcjson libxxhash)
