irscope_library(PRECOMPILED qt_gui USES irscope_analysis irscope_layout Qt6::Gui PRIVATE_USES Qt6::Svg)
