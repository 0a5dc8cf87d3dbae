cmake_minimum_required(VERSION 3.24)
project(irscope VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# With a time in it, no precompiled header would ever be found in ccache.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

include(CTest)
include(cmake/Dependencies.cmake)
include(cmake/Libraries.cmake)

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

# The worker gives clang a folder of its own, which it finds from where it runs: a shared one such as /usr/include
# would change the order of system headers. The second copy is for the user's own compiler calls.
include(GNUInstallDirs)
configure_file(resources/include/irscope/allocations.h share/irscope/include/irscope/allocations.h COPYONLY)
install(DIRECTORY resources/include/irscope DESTINATION share/irscope/include COMPONENT headers)
install(DIRECTORY resources/include/irscope TYPE INCLUDE COMPONENT headers)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
