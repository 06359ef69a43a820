tw_room(post)
