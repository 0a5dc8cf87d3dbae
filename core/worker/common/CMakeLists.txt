irscope_library(PRECOMPILED llvm USES irscope_protocol PRIVATE_USES llvm_headers LLVM)
