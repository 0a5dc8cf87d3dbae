# Headers only. They come with LLVM's own.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/llvm_versions)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/llvm_versions/llvm_versions SYMBOLIC)
target_include_directories(llvm_headers INTERFACE ${PROJECT_BINARY_DIR}/include/llvm_versions)
