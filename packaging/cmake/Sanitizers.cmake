# With IRSCOPE_SANITIZE, builds all that follows with AddressSanitizer and UndefinedBehaviorSanitizer.

option(IRSCOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer (needs Clang)" OFF)
if(NOT IRSCOPE_SANITIZE)
  return()
endif()

# Plugins are left out: the tests load them into LLVM's own opt, which has no sanitizer runtime.
set(is_plugin $<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>)
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
add_compile_options("$<$<NOT:${is_plugin}>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
add_link_options($<${is_program}:-fsanitize=address,undefined>)

add_library(sanitizer_settings OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_settings.c)
link_libraries($<${is_program}:$<TARGET_OBJECTS:sanitizer_settings>>)

# Goes in front of each test's command.
set(test_launcher ${PROJECT_SOURCE_DIR}/tests/support/fail-on-reports)
