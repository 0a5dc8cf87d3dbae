irscope_library(pipeline SOURCES clang.cpp edit.cpp text.cpp USES irscope_model)
