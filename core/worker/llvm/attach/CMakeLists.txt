# Both take LLVM's symbols from the compiler that loads them. Directly in lib/irscope, CPack would take them for
# shared libraries and have the package run ldconfig.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/irscope/attach)

add_library(irscope-shim MODULE shim.cpp)
target_compile_options(irscope-shim PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_options(irscope-shim PRIVATE LINKER:--as-needed)

set(name irscope-recorder-${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
if(IRSCOPE_SANITIZE)
  # A compiler has no sanitizer runtime, so it gets the recorder of the plain build.
  add_custom_target(irscope-recorder COMMAND ${CMAKE_COMMAND} -E copy_if_different
    ${PROJECT_SOURCE_DIR}/build/lib/irscope/attach/lib${name}.so ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    DEPENDS irscope-shim)
  return()
endif()

add_library(irscope-recorder MODULE hooks.cpp saved_module.cpp session.cpp)
target_precompile_headers(irscope-recorder REUSE_FROM precompiled_llvm)
target_link_libraries(irscope-recorder
  PRIVATE irscope_passes irscope_syntax irscope_worker_compiler irscope_worker_llvm llvm_headers without_rtti)
target_link_options(irscope-recorder PRIVATE ${recorder_link_options})
set_target_properties(irscope-recorder PROPERTIES OUTPUT_NAME ${name})
install(TARGETS irscope-shim irscope-recorder DESTINATION lib/irscope/attach)
