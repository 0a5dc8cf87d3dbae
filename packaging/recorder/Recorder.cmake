# What the recorder is made of. The main build and the recorder's own both read this.

set(recorder_llvm_versions 19 20 21 22)

# Patterns below core/.
set(recorder_sources
  base/descriptor.cpp base/function_names.cpp base/line_ends.cpp base/suggestion.cpp base/write.cpp
  model/step.cpp protocol/wire.cpp syntax/global_references.cpp syntax/lexer.cpp
  pipeline/edit.cpp pipeline/explanations.cpp pipeline/llvm_options.cpp pipeline/merge_expansion.cpp
  pipeline/mlir_pipeline.cpp pipeline/spirv_flags.cpp pipeline/stages.cpp pipeline/text.cpp
  passes/images/image_type.cpp passes/registry.cpp passes/resources/access.cpp passes/resources/dxil.cpp
  passes/resources/resource.cpp
  worker/writer/*.cpp
  worker/common/channel.cpp worker/common/checkpoint_forker.cpp worker/common/fatal_errors.cpp
  worker/common/memory_limit.cpp worker/common/process.cpp worker/common/text_input.cpp
  worker/common/writable_memory.cpp
  worker/compiler/handover.cpp worker/compiler/module_notes.cpp
  worker/llvm/attach/hooks.cpp worker/llvm/attach/saved_module.cpp worker/llvm/attach/session.cpp
  worker/llvm/codegen/*.cpp worker/llvm/edit/*.cpp worker/llvm/internals/*.cpp worker/llvm/pipeline/*.cpp
  worker/llvm/record/*.cpp)

# A compiler's LLVM may lack functions that a run does not call.
set(recorder_link_options LINKER:-z,lazy,-Bsymbolic-functions)

# Parsing these takes two thirds of the time of a typical file.
set(std_headers
  <algorithm> <array> <chrono> <cmath> <deque> <functional> <map> <memory> <numeric> <optional> <set> <span>
  <string> <unordered_map> <unordered_set> <variant> <vector>)
set(llvm_ir_headers
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/Analysis/LoopInfo.h>
  <llvm/IR/DiagnosticInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/Support/FormatVariadic.h>)

# Makes a recorder from the headers of an LLVM. It lacks irscope's own passes, which are written for one version.
function(irscope_recorder target)
  cmake_path(SET core NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../core)
  list(TRANSFORM recorder_sources PREPEND ${core}/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} PRIVATE ${core})
  target_include_directories(${target} SYSTEM PRIVATE ${ARGN})
  target_compile_definitions(${target} PRIVATE IRSCOPE_WITHOUT_PASSES)
  target_compile_options(${target} PRIVATE -fno-rtti)
  target_link_options(${target} PRIVATE ${recorder_link_options})
  target_precompile_headers(${target} PRIVATE ${std_headers} ${llvm_ir_headers})
  set_source_files_properties(${core}/worker/llvm/internals/private_members.cpp
    PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
endfunction()
