irscope_test(page.cpp browser.cpp USES window_driver)
