irscope_library(pipeline SOURCES edit.cpp text.cpp USES irscope_model)
