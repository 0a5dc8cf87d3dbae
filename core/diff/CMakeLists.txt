irscope_library(diff
  SOURCES comparison.cpp contract.cpp flow.cpp rows.cpp structure.cpp subsequence.cpp tokens.cpp
    resource_diff.cpp resource_facts.cpp resource_graph.cpp resource_scope.cpp resource_state.cpp
    resource_warnings.cpp
  USES irscope_model)
