add_subdirectory(manual)

add_executable(irscope-worker worker/main.cpp)
target_link_libraries(irscope-worker PRIVATE irscope_worker_graphviz irscope_worker_llvm irscope_worker_log
  irscope_worker_mlir irscope_worker_spirv irscope_passes LLVM)
add_dependencies(irscope-worker irscope-checker irscope-recorder irscope-shim)
if(IRSCOPE_SANITIZE)
  # AddressSanitizer's own operator new never calls the handler by which the worker reports a lack of memory.
  target_link_options(irscope-worker PRIVATE -fno-sanitize-link-c++-runtime)
endif()

add_library(irscope-capture MODULE capture/preload.c)
set_target_properties(irscope-capture PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/irscope/attach)

file(GLOB_RECURSE commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(irscope-cli ${commands})
target_include_directories(irscope-cli PRIVATE cli)
target_precompile_headers(irscope-cli REUSE_FROM precompiled_qt_gui)
target_link_libraries(irscope-cli PRIVATE irscope_debugging irscope_manual CLI11::CLI11)
target_compile_definitions(irscope-cli PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(irscope-cli irscope-capture irscope-worker)

add_executable(irscope gui/main.cpp)
target_link_libraries(irscope PRIVATE irscope_manual irscope_views CLI11::CLI11)
qt_add_resources(irscope icon PREFIX / BASE ../resources FILES ../resources/irscope.svg)
target_compile_definitions(irscope PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(irscope irscope-worker)

# All that a user needs, without the tests.
add_custom_target(programs DEPENDS irscope irscope-cli irscope-worker irscope-passes)

# tcmalloc wins back a quarter of what recording costs, and a sixth of a trace's memory. AddressSanitizer brings an
# allocator of its own.
add_library(allocator INTERFACE)
if(NOT IRSCOPE_SANITIZE)
  target_link_libraries(allocator INTERFACE PkgConfig::Tcmalloc)
endif()
foreach(program irscope irscope-cli irscope-worker)
  target_link_libraries(${program} PRIVATE allocator)
endforeach()
