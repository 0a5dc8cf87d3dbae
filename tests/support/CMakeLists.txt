irscope_library(WITHOUT buffered_errors.cpp faulty_passes.cpp wrong_rewrites.cpp PRECOMPILED qt_core USES Qt6::Core)
target_compile_definitions(irscope_support PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")

add_library(faulty-passes MODULE faulty_passes.cpp)
target_link_libraries(faulty-passes PRIVATE llvm_headers)

add_library(wrong-rewrites MODULE wrong_rewrites.cpp)
target_link_libraries(wrong-rewrites PRIVATE llvm_headers)

add_library(buffered-errors MODULE buffered_errors.cpp)
target_link_libraries(buffered-errors PRIVATE llvm_headers)
