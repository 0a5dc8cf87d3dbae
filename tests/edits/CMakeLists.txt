irscope_test(engine.cpp USES irscope_document)
irscope_test(commands.cpp)
irscope_test(window.cpp USES window_driver)
# Qt6::Test defines the folder's path, so the driver's precompiled headers fit only in its own folder.
set_target_properties(edits_window PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
