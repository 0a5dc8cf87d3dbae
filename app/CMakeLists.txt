add_executable(irscope-worker worker/main.cpp)
target_link_libraries(irscope-worker PRIVATE irscope_engine)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(irscope-cli ${commands})
irscope_precompile(irscope-cli ${qt_gui_headers})
target_link_libraries(irscope-cli PRIVATE irscope_document irscope_render CLI11::CLI11)
target_compile_definitions(irscope-cli PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(irscope-cli irscope-worker)

add_executable(irscope gui/main.cpp)
target_link_libraries(irscope PRIVATE irscope_views CLI11::CLI11)
target_compile_definitions(irscope PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(irscope irscope-worker)

# All that a user needs, without the tests.
add_custom_target(programs DEPENDS irscope irscope-cli irscope-worker irscope-passes)

# It wins back a quarter of what recording costs. AddressSanitizer brings an allocator of its own.
if(NOT IRSCOPE_SANITIZE)
  target_link_libraries(irscope-worker PRIVATE PkgConfig::Tcmalloc)
endif()
