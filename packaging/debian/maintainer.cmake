# Run by cpack. The maintainer is whoever builds the package, from the variables that Debian's own tools read.

execute_process(COMMAND id -un OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(name "$ENV{DEBFULLNAME}")
set(address "$ENV{DEBEMAIL}")
if(name STREQUAL "")
  set(name ${user})
endif()
if(address STREQUAL "")
  set(address ${user}@localhost)
endif()
set(CPACK_PACKAGE_CONTACT "${name} <${address}>")
