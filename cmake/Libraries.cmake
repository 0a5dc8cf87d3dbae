# irscope_library(NAME SOURCES ... [USES ...] [PRIVATE_USES ...])
#
# Makes the static library irscope_NAME from the current folder. Others include its headers as "NAME/file.h",
# through a link in an include root of its own, so including a library that one does not use fails to build.
function(irscope_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;PRIVATE_USES" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  add_library(irscope_${name} STATIC ${arg_SOURCES})
  target_include_directories(irscope_${name} PUBLIC ${root})
  target_link_libraries(irscope_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE_USES})
endfunction()
