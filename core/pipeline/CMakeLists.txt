irscope_library(pipeline SOURCES clang.cpp edit.cpp presets.cpp text.cpp USES irscope_model)
