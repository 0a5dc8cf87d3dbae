irscope_library(PRECOMPILED qt_gui USES irscope_document irscope_render PRIVATE_USES CLI11::CLI11)
set_target_properties(irscope_workspace PROPERTIES AUTOMOC ON)
