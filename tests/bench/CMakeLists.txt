add_executable(bench_layout layout.cpp layout_inputs.cpp layout_dot.cpp layout_measures.cpp)
target_link_libraries(bench_layout PRIVATE irscope_layout llvm_headers LLVM PkgConfig::Graphviz)

add_executable(bench_speed probes.cpp speed.cpp speed_explaining.cpp speed_runs.cpp speed_sqlite.cpp speed_typing.cpp
  stage.cpp)
target_link_libraries(bench_speed PRIVATE allocator window_driver)
target_compile_options(bench_speed PRIVATE -O0)
target_precompile_headers(bench_speed REUSE_FROM window_driver)
add_dependencies(bench_speed irscope-worker)

add_executable(bench_passes passes.cpp probes.cpp)
target_link_libraries(bench_passes PRIVATE irscope_passes irscope_support LLVM)
target_compile_options(bench_passes PRIVATE -O0)
add_dependencies(bench_passes irscope-passes)

foreach(name checking mlir spirv)
  add_executable(bench_${name} ${name}.cpp probes.cpp)
  target_link_libraries(bench_${name} PRIVATE irscope_support)
  target_compile_options(bench_${name} PRIVATE -O0)
  add_dependencies(bench_${name} programs)
endforeach()
