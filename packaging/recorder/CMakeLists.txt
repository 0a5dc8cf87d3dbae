# Builds the recorder alone, for the LLVM in LLVM_DIR, as `irscope-cli recorder` does. It needs only LLVM's headers.
cmake_minimum_required(VERSION 3.24)
project(irscope-recorder LANGUAGES C CXX)

include(Recorder.cmake)
find_package(LLVM REQUIRED CONFIG NO_DEFAULT_PATH)
if(NOT LLVM_VERSION_MAJOR IN_LIST recorder_llvm_versions)
  list(JOIN recorder_llvm_versions ", " known)
  message(FATAL_ERROR "This is LLVM ${LLVM_PACKAGE_VERSION}, and the recorder builds for LLVM ${known}.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-O2 -w "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
separate_arguments(definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
add_compile_options(${definitions})
# Some of LLVM's headers lay their classes out by NDEBUG.
if(NOT LLVM_ENABLE_ASSERTIONS)
  add_compile_definitions(NDEBUG)
endif()
irscope_recorder(irscope-recorder ${LLVM_INCLUDE_DIRS})

find_file(abi_header llvm/Config/abi-breaking.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS ${abi_header} has_checks REGEX "^#define LLVM_ENABLE_ABI_BREAKING_CHECKS 1")
if(has_checks)
  set(checks -assertions)
endif()

# The shim looks in RECORDERS, under the real path of the shared library that has LLVM's passes, or else under that of
# the program's folder. The version 0.0 is for a program that does not tell its own.
set(homes ${LLVM_TOOLS_BINARY_DIR})
foreach(library LLVM LLVMPasses)
  if(TARGET ${library})
    get_target_property(file ${library} LOCATION)
    if(NOT file MATCHES "[.]a$")
      list(APPEND homes ${file})
    endif()
  endif()
endforeach()
foreach(home IN LISTS homes)
  file(REAL_PATH ${home} home)
  foreach(version ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR} 0.0)
    install(FILES $<TARGET_FILE:irscope-recorder> DESTINATION ${RECORDERS}${home}
      RENAME libirscope-recorder-${version}${checks}.so)
  endforeach()
endforeach()

# rustc has no headers to build a recorder with, so one for an installed release serves all of that version. The headers
# of a build tree may have been edited, and those of a snapshot, whose minor version is 0, change from day to day.
if(NOT has_checks AND NOT LLVM_BUILD_BINARY_DIR AND LLVM_VERSION_MINOR GREATER 0 AND NOT LLVM_VERSION_SUFFIX)
  install(FILES $<TARGET_FILE:irscope-recorder> DESTINATION ${RECORDERS}
    RENAME libirscope-recorder-${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.so)
endif()
