irscope_library(diff
  SOURCES comparison.cpp contract.cpp flow.cpp rows.cpp structure.cpp subsequence.cpp tokens.cpp
  USES irscope_model)
