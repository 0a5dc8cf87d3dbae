find_package(Vulkan REQUIRED)

add_executable(vulkan-runner runner.cpp)
set_target_properties(vulkan-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(vulkan-runner PRIVATE Vulkan::Vulkan)

add_library(gpu_fixture STATIC fixture.cpp ${PROJECT_SOURCE_DIR}/core/engine/spirv/repairs.cpp)
target_include_directories(gpu_fixture PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(gpu_fixture PUBLIC passes_fixture)
add_dependencies(gpu_fixture irscope-cli vulkan-runner)

irscope_test(kernels.cpp USES gpu_fixture)
irscope_test(wrapped.cpp USES gpu_fixture)
