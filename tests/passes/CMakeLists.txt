add_library(passes_fixture STATIC fixture.cpp host.cpp random_inputs.cpp)
target_link_libraries(passes_fixture PUBLIC irscope_support)
add_dependencies(passes_fixture irscope-passes)

irscope_test(access.cpp USES passes_fixture irscope_passes LLVM)
irscope_test(block_layout.cpp USES passes_fixture)
irscope_test(direct_resource_access.cpp USES passes_fixture)
irscope_test(legalize_vectors.cpp USES passes_fixture)
irscope_test(map_resources.cpp USES passes_fixture irscope_passes LLVM)
irscope_test(registry.cpp USES passes_fixture irscope_passes irscope_pipeline LLVM)

# A second copy of the passes, with the sanitizers and the assertions of LLVM's headers. Assertions do not change the
# layout of LLVM's classes: that depends on LLVM_ENABLE_ABI_BREAKING_CHECKS, which stays as libLLVM has it.
get_target_property(sources irscope_passes SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/core/passes/)
if(NOT IRSCOPE_SANITIZE)
  add_library(sanitized_opt_settings OBJECT ${PROJECT_SOURCE_DIR}/cmake/sanitizer_settings.c)
  list(APPEND sources $<TARGET_OBJECTS:sanitized_opt_settings>)
endif()
add_executable(sanitized-opt sanitized_opt.cpp ${sources})
set_target_properties(sanitized-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_include_directories(sanitized-opt PRIVATE ${PROJECT_BINARY_DIR}/include/passes)
target_compile_options(sanitized-opt PRIVATE
  -O0 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS -fvisibility=hidden -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized-opt PRIVATE -fsanitize=address,undefined)
target_link_libraries(sanitized-opt PRIVATE llvm_headers LLVM)
irscope_precompile(sanitized-opt ${llvm_ir_headers})

irscope_test(sanitized.cpp ../allocations/random_program.cpp USES passes_fixture irscope_pipeline)
add_dependencies(passes_sanitized sanitized-opt)
