irscope_test(colours.cpp text_spy.cpp USES window_driver)
irscope_test(keyboard.cpp USES window_driver)
irscope_test(presenting.cpp text_spy.cpp USES window_driver)
irscope_test(difftool.cpp)
