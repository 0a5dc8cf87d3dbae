irscope_library(passes WITHOUT plugin.cpp USES llvm_headers PRECOMPILE ${llvm_ir_headers})

# The same passes for `opt -load-pass-plugin`.
add_library(irscope-passes MODULE plugin.cpp)
target_link_libraries(irscope-passes PRIVATE irscope_passes)
target_compile_definitions(irscope-passes PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
