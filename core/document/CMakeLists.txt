irscope_library(document
  USES irscope_diff irscope_pipeline irscope_posix Qt6::Gui
  PRIVATE_USES CLI11::CLI11
  PRECOMPILE ${qt_gui_headers})
set_target_properties(irscope_document PROPERTIES AUTOMOC ON)
set_source_files_properties(reproducer.cpp PROPERTIES
  COMPILE_DEFINITIONS "LLVM_TOOLS_DIR=\"${LLVM_TOOLS_BINARY_DIR}\";LLVM_MAJOR=\"${LLVM_VERSION_MAJOR}\"")
