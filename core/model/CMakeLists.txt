irscope_library(USES irscope_base)
