irscope_library(engine
  SOURCES
    channel.cpp
    process.cpp
    tables.cpp
    text_input.cpp
    tool.cpp
    graphviz/layout.cpp
    llvm/build_pipeline.cpp
    llvm/catalogue.cpp
    llvm/compile.cpp
    llvm/diagnostics.cpp
    llvm/emit.cpp
    llvm/gpu.cpp
    llvm/load.cpp
    llvm/optimiser.cpp
    llvm/pass_objects.cpp
    llvm/run.cpp
    llvm/stepper.cpp
    llvm/target.cpp
    llvm/target_stages.cpp
    llvm/record/body.cpp
    llvm/record/identities.cpp
    llvm/record/printer.cpp
    llvm/record/recorder.cpp
    llvm/record/resources.cpp
    llvm/record/shape_builder.cpp
    spirv/binary.cpp
    spirv/catalogue.cpp
    spirv/declarations.cpp
    spirv/export.cpp
    spirv/identities.cpp
    spirv/load.cpp
    spirv/optimiser.cpp
    spirv/outline.cpp
    spirv/pipeline.cpp
    spirv/recorder.cpp
    spirv/repairs.cpp
    spirv/resources.cpp
    spirv/run.cpp
    spirv/statements.cpp
    spirv/stepper.cpp
  USES irscope_model
  PRIVATE_USES irscope_pipeline irscope_passes llvm_headers LLVM SPIRV-Tools-opt SPIRV-Tools-static PkgConfig::Graphviz)

set_source_files_properties(llvm/pass_objects.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)
set_source_files_properties(llvm/compile.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
