# LLVMDemangle is a small static library that uses no other part of LLVM.
irscope_library(USES irscope_base PRIVATE_USES llvm_headers LLVMDemangle)
