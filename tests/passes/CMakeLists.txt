add_library(passes_fixture STATIC fixture.cpp host.cpp)
target_link_libraries(passes_fixture PUBLIC irscope_support)
add_dependencies(passes_fixture irscope-passes)

irscope_test(access.cpp USES passes_fixture irscope_passes LLVM)
irscope_test(block_layout.cpp USES passes_fixture)
irscope_test(direct_resource_access.cpp USES passes_fixture)
irscope_test(map_resources.cpp USES passes_fixture irscope_passes LLVM)
irscope_test(registry.cpp USES passes_fixture irscope_passes LLVM)
