add_executable(irscope-worker worker/main.cpp)
target_link_libraries(irscope-worker PRIVATE irscope_engine)

add_executable(irscope-cli
  cli/diff.cpp cli/export.cpp cli/graph.cpp cli/invocation.cpp cli/main.cpp cli/steps.cpp cli/terminal.cpp
  cli/graph_cfg.cpp cli/graph_resources.cpp)
target_link_libraries(irscope-cli PRIVATE irscope_document irscope_render CLI11::CLI11)
target_compile_definitions(irscope-cli PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(irscope-cli irscope-worker)
