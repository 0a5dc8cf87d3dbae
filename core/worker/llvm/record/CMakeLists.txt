# This library must be able to run inside another program, so it does not use the worker's channel or driver.
irscope_library(PRECOMPILED llvm USES irscope_worker_writer
  PRIVATE_USES irscope_passes irscope_syntax irscope_worker_llvm_internals llvm_headers)
