tw_room(builtin PACKAGES cglm)
