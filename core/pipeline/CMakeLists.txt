irscope_library(pipeline USES irscope_model)
