irscope_library(layout USES irscope_model)
