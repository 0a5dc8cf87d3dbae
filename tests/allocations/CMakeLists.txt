add_library(allocations_fixture STATIC fixture.cpp)
target_link_libraries(allocations_fixture PUBLIC irscope_support)
add_dependencies(allocations_fixture irscope-passes)

irscope_test(lowering.cpp USES allocations_fixture)
irscope_test(raising.cpp USES allocations_fixture irscope_pipeline)
irscope_test(running.cpp random_program.cpp USES allocations_fixture)
target_compile_definitions(allocations_running PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
