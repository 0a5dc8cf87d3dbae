irscope_library(diff USES irscope_model)
