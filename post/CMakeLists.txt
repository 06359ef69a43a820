tw_room(post PACKAGES cglm)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
tw_embed(tw_post tw_post_shaders ${shaders})
