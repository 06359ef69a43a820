tw_room(scene PACKAGES cglm)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
tw_embed(tw_scene tw_scene_shaders ${shaders})
