irscope_library(pipeline SOURCES clang.cpp edit.cpp glslang.cpp presets.cpp spirv_flags.cpp stages.cpp text.cpp USES irscope_model)
