irscope_library(model SOURCES spelling.cpp)
