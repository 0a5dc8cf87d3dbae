# The Debian package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/debian/maintainer.cmake)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer of what compiler passes do to LLVM IR, MLIR and SPIR-V")
set(CPACK_PACKAGE_DESCRIPTION
"irscope runs clang, rustc or lld with a recorder loaded into it, or a pipeline
of passes on LLVM IR, MLIR, SPIR-V, OpenCL C or GLSL. It shows each step as a
diff, a control-flow graph or a resource graph. Passes can be switched off and
reordered, and the result exported as IR, an object or SPIR-V.

This package has the window, the command line and a pass plugin for opt.")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian/policy.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is started or loaded at run time, which dpkg-shlibdeps cannot see. llvm has opt, llc and llvm-reduce.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${llvm}, libclc-${llvm}, llvm-${llvm}, glslang-tools, spirv-tools, qt6-qpa-plugins, fonts-jetbrains-mono, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-droid-fallback, libclang-rt-${llvm}-dev, lld-${llvm}, qt6-wayland")
# rustc 1.95 is the first with LLVM 22.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, llvm-${llvm}-dev, mlir-${llvm}-tools, rustc (>= 1.95) | rustc-web (>= 1.95) | rustup")

include(CPack)
