irscope_library()
set_source_files_properties(confinement.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
