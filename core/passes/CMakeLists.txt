irscope_library(WITHOUT plugin.cpp PRECOMPILED llvm USES llvm_headers)
target_include_directories(irscope_passes PRIVATE ${PROJECT_BINARY_DIR}/include/base)
set_source_files_properties(builtins/libclc.cpp PROPERTIES COMPILE_DEFINITIONS "${libclc_folders}")

# The same passes for `opt -load-pass-plugin`.
add_library(irscope-passes MODULE plugin.cpp)
if(IRSCOPE_SANITIZE)
  # opt has no sanitizer runtime, so the plugin gets a copy of the passes whose checks need none.
  get_target_property(sources irscope_passes SOURCES)
  target_sources(irscope-passes PRIVATE ${sources})
  target_include_directories(irscope-passes PRIVATE ${PROJECT_BINARY_DIR}/include/base ${PROJECT_BINARY_DIR}/include/passes)
  target_compile_options(irscope-passes PRIVATE -fsanitize=undefined -fsanitize-trap=undefined)
  target_link_libraries(irscope-passes PRIVATE llvm_headers)
  irscope_precompile(irscope-passes ${llvm_ir_headers})
else()
  target_link_libraries(irscope-passes PRIVATE irscope_passes)
endif()
target_compile_definitions(irscope-passes PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
