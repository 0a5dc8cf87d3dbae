irscope_library(PRECOMPILED llvm USES irscope_base PRIVATE_USES llvm_headers)

set_source_files_properties(private_members.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
