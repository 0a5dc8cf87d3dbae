irscope_test(traces.cpp invented.cpp USES irscope_document)
irscope_test(commands.cpp)
irscope_test(panes.cpp USES window_driver)
# Qt Test defines macros that name the test's folder, so the driver's precompiled headers do not fit here.
set_target_properties(history_panes PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
