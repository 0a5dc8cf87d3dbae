irscope_library(PRECOMPILED qt_gui USES irscope_workspace)
set_source_files_properties(report/reproducer.cpp PROPERTIES
  COMPILE_DEFINITIONS "LLVM_TOOLS_DIR=\"${LLVM_TOOLS_BINARY_DIR}\";LLVM_MAJOR=\"${LLVM_VERSION_MAJOR}\"")
