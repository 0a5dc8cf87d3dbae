irscope_test(search.cpp USES irscope_document)
irscope_test(bisecting.cpp)
irscope_test(reports.cpp)
irscope_test(dialogs.cpp USES window_driver)
# Qt Test defines macros that name the test's folder, so the driver's precompiled header does not fit here.
set_target_properties(bisect_dialogs PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
