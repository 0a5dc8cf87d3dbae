irscope_test(search.cpp USES irscope_document)
irscope_test(bisecting.cpp)
irscope_test(reports.cpp)
irscope_test(dialogs.cpp USES window_driver)
