find_package(rapidcheck REQUIRED)

# irscope_test(FILE.cpp [more sources] USES ...): one QtTest program, named after its folder and file.
function(irscope_test file)
  cmake_parse_arguments(arg "" "" "USES" ${ARGN})
  cmake_path(GET file STEM stem)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(name ${folder}_${stem})
  add_executable(${name} ${file} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  # What is tested is optimised; optimising the tests too would only lengthen the build.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE irscope_support Qt6::Test ${arg_USES})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;RC_PARAMS=seed=1")
endfunction()

add_subdirectory(support)
add_subdirectory(layout)
add_subdirectory(passes)
add_subdirectory(gpu)
add_subdirectory(bench)
