irscope_test(reading.cpp fixture.cpp USES irscope_document)
irscope_test(blame.cpp fixture.cpp USES irscope_document)
irscope_test(fuzz.cpp fixture.cpp USES irscope_document)
irscope_test(window.cpp fixture.cpp USES window_driver)
