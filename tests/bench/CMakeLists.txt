add_executable(bench_layout layout.cpp layout_inputs.cpp layout_dot.cpp layout_measures.cpp)
target_link_libraries(bench_layout PRIVATE irscope_layout llvm_headers LLVM PkgConfig::Graphviz)
