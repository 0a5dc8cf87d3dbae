irscope_library(passes
  SOURCES
    kernels.cpp
    registry.cpp
    remarks.cpp
    scalar_types.cpp
    block_layout/atomic_writes.cpp
    block_layout/base_order.cpp
    block_layout/block_layout.cpp
    block_layout/break_blocks.cpp
    block_layout/graph.cpp
    resources/access.cpp
    resources/address_spaces.cpp
    resources/builtins.cpp
    resources/direct_resource_access.cpp
    resources/entry_point.cpp
    resources/functions.cpp
    resources/kernel_plan.cpp
    resources/map_resources.cpp
    resources/parameter_plan.cpp
    resources/places.cpp
    resources/resource.cpp
    resources/specialize.cpp
    resources/work_items.cpp
    types/aggregates.cpp
    types/arithmetic.cpp
    types/lanes.cpp
    types/legal_types.cpp
    types/odd_integers.cpp
    types/pieces.cpp
    vulkan/addresses.cpp
    vulkan/legalize_vulkan.cpp
    vulkan/operations.cpp
    vulkan/storage.cpp
    wrap/wrap_kernels.cpp
    wrap/wrap_plan.cpp
  USES llvm_headers)

# The same passes for `opt -load-pass-plugin`.
add_library(irscope-passes MODULE plugin.cpp)
target_link_libraries(irscope-passes PRIVATE irscope_passes)
target_compile_definitions(irscope-passes PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
