irscope_test(lifetime.cpp USES irscope_diff)
irscope_test(buffers.cpp USES irscope_document irscope_diff)
irscope_test(view.cpp USES window_driver)
# QtTest defines macros with a test's folder in them, so headers precompiled in another folder do not fit.
set_target_properties(memory_view PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
