find_package(rapidcheck REQUIRED)
# Its other macros name each test's folder, so no two folders could share precompiled headers.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# The precompiled headers of the tests that have no window.
irscope_shared_headers(tests ${qt_core_headers} <QAbstractItemModel> <QCborValue> <QMetaObject> <QUrl> <random>
  USES Qt6::Core)
target_compile_options(precompiled_tests PRIVATE -O0)

# packaging/test-rust installs a rustc below this folder if the system has none that irscope can attach to.
set(cache_home $ENV{XDG_CACHE_HOME})
if(NOT cache_home)
  set(cache_home $ENV{HOME}/.cache)
endif()

# irscope_test(FILE.cpp [more sources] USES ...): one QtTest program, named after its path: core_layout_loops.
function(irscope_test file)
  cmake_parse_arguments(arg "" "" "USES" ${ARGN})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  cmake_path(REMOVE_EXTENSION name)
  string(REPLACE / _ name ${name})
  add_executable(${name} ${file} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  # What is tested is optimised; optimising the tests too would only lengthen the build.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE irscope_support Qt6::Test ${arg_USES})
  if(window_driver IN_LIST arg_USES)
    target_precompile_headers(${name} REUSE_FROM window_driver)
  else()
    target_precompile_headers(${name} REUSE_FROM precompiled_tests)
  endif()
  add_dependencies(${name} programs faulty-passes wrong-rewrites buffered-errors)
  add_test(NAME ${name} COMMAND ${test_launcher} $<TARGET_FILE:${name}>)
  set(environment QT_QPA_PLATFORM=offscreen QTEST_FUNCTION_TIMEOUT=900000 RC_PARAMS=seed=1
    IRSCOPE_WORKER=$<TARGET_FILE:irscope-worker>
    # Away from the settings, recent files and recovery copies of whoever runs the tests.
    XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/tests/home/${name}/config
    XDG_DATA_HOME=${PROJECT_BINARY_DIR}/tests/home/${name}/data)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${cache_home}/irscope/test-rust/bin)
endfunction()

add_subdirectory(support)
add_subdirectory(views)
add_subdirectory(core)
add_subdirectory(e2e)
add_subdirectory(bench)
