if(NOT IRSCOPE_SANITIZE)
  irscope_test(installing.cpp)
  target_compile_definitions(packaging_installing PRIVATE
    CMAKE_COMMAND="${CMAKE_COMMAND}" CPACK_COMMAND="${CMAKE_CPACK_COMMAND}")
  return()
endif()

# A fault in the worker must fail even a test that ignores all that the programs say.
add_library(faults-on-loading MODULE faults_on_loading.c)
target_compile_options(faults-on-loading PRIVATE -fsanitize=address,undefined)
set(faults heap-buffer-overflow "signed integer overflow")
foreach(fault IN LISTS faults)
  string(MAKE_C_IDENTIFIER "packaging_reports_${fault}" name)
  add_test(NAME ${name} COMMAND sh -c [["$@"; echo "exit status $?"]] sh ${test_launcher} sh -c [["$@" >/dev/null 2>&1; true]] sh
    $<TARGET_FILE:irscope-cli> steps ${PROJECT_SOURCE_DIR}/resources/examples/spin-lock.ll
    --load-pass-plugin $<TARGET_FILE:faults-on-loading>)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FAULT=${fault} PASS_REGULAR_EXPRESSION "${fault}.*exit status 1")
endforeach()
