# Finds everything irscope is built from.

find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Gui Widgets Svg Test)
find_package(CLI11 REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_check_modules(Tcmalloc REQUIRED IMPORTED_TARGET libtcmalloc_minimal)

# Several LLVMs are often installed side by side; llvm-config knows where this one's package is.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --cmakedir OUTPUT_VARIABLE llvm_cmake_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${llvm_cmake_dir})

# Headers only: a pass plugin takes LLVM's symbols from the program that loads it.
add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

# The recorder is loaded into rustc, whose LLVM has no RTTI for a derived class to refer to.
add_library(without_rtti INTERFACE)
target_compile_options(without_rtti INTERFACE -fno-rtti)
