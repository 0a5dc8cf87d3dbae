irscope_test(lifetime.cpp USES irscope_diff)
irscope_test(buffers.cpp USES irscope_document irscope_diff)
irscope_test(view.cpp USES window_driver)
