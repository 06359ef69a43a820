tw_room(image)
