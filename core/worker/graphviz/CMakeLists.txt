irscope_library(USES irscope_model PRIVATE_USES PkgConfig::Graphviz)
