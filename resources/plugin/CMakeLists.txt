cmake_minimum_required(VERSION 3.20)
project(strength LANGUAGES C CXX)

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --cmakedir OUTPUT_VARIABLE llvm_cmake_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${llvm_cmake_dir})

# Headers only: a plugin takes LLVM's code from the program that loads it.
add_library(strength MODULE strength.cpp)
target_compile_features(strength PRIVATE cxx_std_17)
target_include_directories(strength SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
