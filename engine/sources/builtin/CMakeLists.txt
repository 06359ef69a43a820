tw_room(builtin)
