irscope_library(USES irscope_model)
