cmake_minimum_required(VERSION 3.24)
project(irscope VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# An installed program must find the LLVM that it was built with. Linking it so from the start also keeps CMake from
# padding the search path with an empty entry, which would load libraries from the working directory.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# With a time in it, no precompiled header would ever be found in ccache.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

include(CTest)
include(cmake/Dependencies.cmake)
include(cmake/Libraries.cmake)
include(cmake/Sanitizers.cmake)

add_subdirectory(core/model)
add_subdirectory(core/posix)
add_subdirectory(core/pipeline)
add_subdirectory(core/diff)
add_subdirectory(core/layout)
add_subdirectory(core/passes)
add_subdirectory(core/engine)
add_subdirectory(core/render)
add_subdirectory(core/document)
add_subdirectory(views)
add_subdirectory(app)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
