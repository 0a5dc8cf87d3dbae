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
include(packaging/cmake/Dependencies.cmake)
include(packaging/recorder/Recorder.cmake)
include(packaging/cmake/Libraries.cmake)
include(packaging/cmake/Sanitizers.cmake)

irscope_shared_headers(std)
irscope_shared_headers(llvm ${llvm_ir_headers} USES llvm_headers without_rtti)
irscope_shared_headers(qt_core ${qt_core_headers} USES Qt6::Core)
irscope_shared_headers(qt_gui ${qt_gui_headers} USES Qt6::Gui)
irscope_shared_headers(qt_widgets ${qt_widget_headers} USES Qt6::Widgets)

# Where distributions put libclc's bitcode, as the elements of a C++ list.
set(libclc_folders "LIBCLC_FOLDERS=\"${LLVM_TOOLS_BINARY_DIR}/../share/clc\",\"/usr/lib/clc\",\"/usr/lib64/clc\",\"/usr/share/clc\"")

add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(app)

include(packaging/cmake/OtherRecorders.cmake)
include(packaging/cmake/Install.cmake)
include(packaging/cmake/Package.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
