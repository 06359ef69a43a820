tw_room(image PACKAGES libxxhash libisal zlib libjpeg spng OpenEXR cglm)
# Lets loops with comparisons in them vectorise. It changes no result: nothing here reads exception flags.
target_compile_options(tw_image PRIVATE -fno-trapping-math)

# The C compiler builds the one C++ file, so that a project which includes this one need not enable C++.
add_library(tw_image_exr OBJECT exr_pixels.cpp)
set_source_files_properties(exr_pixels.cpp PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xc++;-std=c++17")
set_target_properties(tw_image_exr PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_compile_options(tw_image_exr PRIVATE -Wall -Wextra -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_include_directories(tw_image_exr PRIVATE ${PROJECT_SOURCE_DIR})
tw_use_packages(tw_image_exr OpenEXR)
set_property(GLOBAL APPEND PROPERTY TW_ROOMS tw_image_exr)
