irscope_library(render USES irscope_diff irscope_layout Qt6::Gui PRIVATE_USES Qt6::Svg PRECOMPILE ${qt_gui_headers})
