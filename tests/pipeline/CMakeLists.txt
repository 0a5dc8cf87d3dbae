irscope_test(edit.cpp USES irscope_pipeline)
irscope_test(text.cpp USES irscope_pipeline)
