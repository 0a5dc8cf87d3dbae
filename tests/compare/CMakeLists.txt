irscope_test(structure.cpp USES irscope_document)
irscope_test(command.cpp)
irscope_test(window.cpp USES window_driver)
