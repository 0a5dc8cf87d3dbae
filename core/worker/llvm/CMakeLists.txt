irscope_library(PRECOMPILED llvm USES irscope_worker_common
  PRIVATE_USES irscope_passes irscope_syntax irscope_worker_spirv llvm_headers LLVM)

set_source_files_properties(pipeline/pass_objects.cpp edit/invalidation.cpp record/ir_hash.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(driver/compile.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
