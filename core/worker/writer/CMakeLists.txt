irscope_library(PRECOMPILED llvm USES irscope_model PRIVATE_USES llvm_headers LLVM)
