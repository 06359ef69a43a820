tw_room(gltf)
