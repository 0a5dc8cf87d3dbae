irscope_library(PRECOMPILED llvm USES irscope_toolchain irscope_worker_common SPIRV-Tools-opt
  PRIVATE_USES llvm_headers)
# In a conda-forge environment, which need not be on the PATH, glslang is beside LLVM's tools.
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
