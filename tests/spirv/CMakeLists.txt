add_library(spirv_fixture STATIC fixture.cpp)
target_link_libraries(spirv_fixture PUBLIC irscope_support)
add_dependencies(spirv_fixture irscope-cli)

irscope_test(input.cpp USES spirv_fixture)
irscope_test(stages.cpp USES spirv_fixture irscope_document)
irscope_test(steps.cpp USES spirv_fixture)
irscope_test(targets.cpp USES spirv_fixture)
irscope_test(trace.cpp USES spirv_fixture irscope_document)
