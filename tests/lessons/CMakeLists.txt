irscope_test(claims.cpp USES window_driver)
irscope_test(notes.cpp USES window_driver)
irscope_test(explanations.cpp USES irscope_document)
