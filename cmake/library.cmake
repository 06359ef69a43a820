# libtonewire: every room's objects, linked with the packages that the rooms asked for.
get_property(rooms GLOBAL PROPERTY TW_ROOMS)
get_property(libraries GLOBAL PROPERTY TW_LIBRARIES)
list(REMOVE_DUPLICATES libraries)
list(TRANSFORM rooms REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)

add_library(tonewire_static STATIC ${objects})
tw_configure(tonewire_static)
set_target_properties(tonewire_static PROPERTIES OUTPUT_NAME tonewire)
target_include_directories(tonewire_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tonewire_static PUBLIC ${libraries} Threads::Threads m)
