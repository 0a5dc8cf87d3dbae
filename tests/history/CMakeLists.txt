irscope_test(traces.cpp invented.cpp USES irscope_document)
irscope_test(commands.cpp)
irscope_test(panes.cpp USES window_driver)
