tw_room(measure)
