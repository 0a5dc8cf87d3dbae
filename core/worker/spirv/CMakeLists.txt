irscope_library(PRECOMPILED llvm USES irscope_toolchain irscope_worker_common SPIRV-Tools-opt
  PRIVATE_USES llvm_headers)
# In a conda-forge environment, which need not be on the PATH, glslang is beside LLVM's tools.
set_source_files_properties(shaders.cpp PROPERTIES COMPILE_DEFINITIONS LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
# See tools/pass_hooks.cpp.
target_link_options(irscope_worker_spirv INTERFACE
  LINKER:--wrap=_ZN8spvtools3opt4Pass3RunEPNS0_9IRContextE
  LINKER:--wrap=_ZN8spvtools3opt8IrLoaderC1ERKSt8functionIFv19spv_message_level_tPKcRK14spv_position_tS5_EEPNS0_6ModuleE)
