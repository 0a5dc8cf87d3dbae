# Run by cpack on the installed tree: makes the changes that Debian's policy asks of a package.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/irscope)

# Debian has libLLVM in the standard search path too.
file(RPATH_REMOVE FILE ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/irscope-worker)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${doc}/copyright COPYONLY NO_SOURCE_PERMISSIONS)
# These two are linked statically, so their notices go with the programs.
foreach(package spirv-tools libcli11-dev)
  configure_file(/usr/share/doc/${package}/copyright ${doc}/copyright.${package} COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/changelog.in ${doc}/changelog NO_SOURCE_PERMISSIONS)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)
