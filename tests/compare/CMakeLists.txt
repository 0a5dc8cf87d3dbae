irscope_test(structure.cpp USES irscope_document)
irscope_test(command.cpp)
irscope_test(window.cpp USES window_driver)
# Qt defines the test's folder as a macro, so the driver's precompiled headers fit only in its own.
set_target_properties(compare_window PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
