add_library(resources_fixture STATIC fixture.cpp)
target_link_libraries(resources_fixture PUBLIC spirv_fixture)

irscope_test(llvm.cpp USES resources_fixture)
irscope_test(spirv.cpp USES resources_fixture)
irscope_test(matching.cpp USES irscope_diff)
irscope_test(view.cpp USES irscope_views)
add_dependencies(resources_view irscope-worker)
