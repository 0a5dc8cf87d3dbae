irscope_library(PRECOMPILED qt_core USES irscope_base Qt6::Core)
