irscope_test(reading.cpp fixture.cpp USES irscope_document)
irscope_test(window.cpp fixture.cpp USES window_driver)
# Qt6::Test defines the folder as a macro, so the driver's precompiled headers serve only tests/views.
set_target_properties(logs_window PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
