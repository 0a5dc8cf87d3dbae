# What `cmake --install` installs. The programs find the rest from where they run, so the tree can be moved, but
# bin, lib/irscope and share/irscope must keep their places in it.

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(data ${CMAKE_INSTALL_DATAROOTDIR})

install(TARGETS irscope irscope-cli irscope-worker DESTINATION bin)
# Directly in lib/irscope, CPack would take it for a shared library and have the package run ldconfig.
install(TARGETS irscope-passes DESTINATION lib/irscope/plugins)
install(TARGETS irscope-capture DESTINATION lib/irscope/attach)
install(DIRECTORY resources/examples resources/plugin DESTINATION share/irscope PATTERN build EXCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The worker gives clang a folder of its own, which it finds from where it runs: a shared one such as /usr/include
# would change the order of system headers. The second copy is for the user's own compiler calls.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources resources/include/*.h)
foreach(header IN LISTS headers)
  configure_file(resources/${header} share/irscope/${header} COPYONLY)
endforeach()
install(DIRECTORY resources/include/irscope DESTINATION share/irscope/include COMPONENT headers)
install(DIRECTORY resources/include/irscope TYPE INCLUDE COMPONENT headers)

install(FILES packaging/desktop/irscope.desktop DESTINATION ${data}/applications)
install(FILES packaging/desktop/irscope.xml DESTINATION ${data}/mime/packages)
install(FILES resources/irscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

# Installs what `PROGRAM --generate WHAT` prints as FOLDER/NAME.
function(install_generated program what folder name)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${file} COMMAND ${program} --generate ${what} > ${file} DEPENDS ${program})
  target_sources(manuals PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
add_custom_target(manuals ALL)
add_dependencies(programs manuals)
foreach(program irscope irscope-cli)
  install_generated(${program} man ${CMAKE_INSTALL_MANDIR}/man1 ${program}.1)
  install_generated(${program} bash ${data}/bash-completion/completions ${program})
  install_generated(${program} zsh ${data}/zsh/site-functions _${program})
  install_generated(${program} fish ${data}/fish/vendor_completions.d ${program}.fish)
endforeach()
file(CONFIGURE OUTPUT generated/irscope-worker.1 CONTENT ".so man1/irscope.1\n")
install(FILES ${PROJECT_BINARY_DIR}/generated/irscope-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
