# libtonewire, static and shared: every room's objects, linked with the packages that the rooms asked for.
get_property(rooms GLOBAL PROPERTY TW_ROOMS)
get_property(libraries GLOBAL PROPERTY TW_LIBRARIES)
list(REMOVE_DUPLICATES libraries)
list(TRANSFORM rooms REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(tonewire_${kind} ${type} ${objects})
  add_library(tonewire::${kind} ALIAS tonewire_${kind})
  tw_configure(tonewire_${kind})
  set_target_properties(tonewire_${kind} PROPERTIES OUTPUT_NAME tonewire EXPORT_NAME ${kind})
  target_include_directories(tonewire_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# Once installed, the static library's dependencies are found again where it is used: see the package's config.
target_link_libraries(tonewire_static PUBLIC "$<BUILD_INTERFACE:${libraries}>" Threads::Threads m stdc++)

# Before 1.0, a minor version may change the interface.
set_target_properties(tonewire_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(tonewire_shared PRIVATE ${libraries} Threads::Threads m stdc++)
target_link_options(tonewire_shared PRIVATE
  LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/package/exports.map)

# A project that fetches this one builds only the library that it links.
if(BUILD_SHARED_LIBS)
  add_library(tonewire::tonewire ALIAS tonewire_shared)
else()
  add_library(tonewire::tonewire ALIAS tonewire_static)
endif()
if(NOT top_level)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
