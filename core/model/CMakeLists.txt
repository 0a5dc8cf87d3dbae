irscope_library(model)
