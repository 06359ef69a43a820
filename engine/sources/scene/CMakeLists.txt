tw_room(scene)
