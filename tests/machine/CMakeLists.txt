irscope_test(same_as_llc.cpp USES irscope_document)
irscope_test(window.cpp USES window_driver)
