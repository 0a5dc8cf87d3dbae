irscope_test(format.cpp USES irscope_document)
irscope_test(commands.cpp)
irscope_test(trust.cpp USES irscope_document)
irscope_test(window.cpp USES window_driver)
