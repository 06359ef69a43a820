tw_room(image PACKAGES libxxhash)
