add_subdirectory(internals)
add_subdirectory(record)

irscope_library(PRECOMPILED llvm USES irscope_worker_common irscope_worker_llvm_internals irscope_worker_llvm_record
  PRIVATE_USES irscope_passes irscope_syntax irscope_worker_spirv llvm_headers LLVM)

set_source_files_properties(driver/compile.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
