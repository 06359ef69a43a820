tw_room(server PACKAGES libwebsockets)
