irscope_library(USES irscope_pipeline)
set_source_files_properties(compiler_command.cpp
  PROPERTIES COMPILE_DEFINITIONS "HOST_TRIPLE=\"${LLVM_HOST_TRIPLE}\";${libclc_folders}")

# The worker uses this folder too and does not link Qt, so what needs Qt is a library of its own.
add_subdirectory(commands)
