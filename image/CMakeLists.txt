tw_room(image PACKAGES libxxhash libisal zlib libjpeg spng OpenEXR cglm)
# Lets loops with comparisons in them vectorise. It changes no result: nothing here reads exception flags.
target_compile_options(tw_image PRIVATE -fno-trapping-math)
