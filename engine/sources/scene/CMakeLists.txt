tw_room(scene PACKAGES cglm libxxhash)
# Matrices here are plain float arrays, with no more than a float's alignment.
target_compile_definitions(tw_scene PRIVATE CGLM_ALL_UNALIGNED)
