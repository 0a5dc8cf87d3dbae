irscope_library(USES irscope_syntax)
