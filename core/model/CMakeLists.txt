irscope_library(model SOURCES listing.cpp spelling.cpp step.cpp trace.cpp wire.cpp)
