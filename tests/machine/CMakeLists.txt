irscope_test(same_as_llc.cpp USES irscope_document)
irscope_test(window.cpp USES window_driver)
# Qt Test defines macros that name the test's folder, so the driver's precompiled headers do not fit here.
set_target_properties(machine_window PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
