tw_room(engine PACKAGES egl libcjson)
tw_embed(tw_engine tw_builtin_presets presets/default.json presets/neutral.json presets/filmic.json)
