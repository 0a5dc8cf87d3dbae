irscope_library(passes
  SOURCES
    registry.cpp
    remarks.cpp
    block_layout/atomic_writes.cpp
    block_layout/base_order.cpp
    block_layout/block_layout.cpp
    block_layout/break_blocks.cpp
    block_layout/graph.cpp
  USES llvm_headers)

# The same passes for `opt -load-pass-plugin`.
add_library(irscope-passes MODULE plugin.cpp)
target_link_libraries(irscope-passes PRIVATE irscope_passes)
target_compile_definitions(irscope-passes PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
