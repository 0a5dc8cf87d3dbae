irscope_library(posix)
