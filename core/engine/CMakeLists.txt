irscope_library(engine
  USES irscope_model irscope_posix
  PRIVATE_USES irscope_pipeline irscope_passes llvm_headers LLVM SPIRV-Tools-opt PkgConfig::Graphviz
  PRECOMPILE ${llvm_ir_headers})

set_source_files_properties(llvm/pass_objects.cpp llvm/edit/invalidation.cpp llvm/record/fingerprint.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
# In a conda-forge environment, which need not be on the PATH, glslang is beside LLVM's tools.
set_source_files_properties(llvm/compile.cpp spirv/run.cpp
  PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
