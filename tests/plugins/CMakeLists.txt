# Built here so that it is held to the project's warnings and checks. The tests build it as a user would.
add_library(example-plugin OBJECT ${PROJECT_SOURCE_DIR}/resources/plugin/strength.cpp)
target_link_libraries(example-plugin PRIVATE llvm_headers)
target_compile_options(example-plugin PRIVATE -O0)

irscope_test(window.cpp USES window_driver)
