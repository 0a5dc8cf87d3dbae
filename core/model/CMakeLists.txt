irscope_library(model SOURCES input.cpp listing.cpp spelling.cpp step.cpp trace.cpp wire.cpp)
