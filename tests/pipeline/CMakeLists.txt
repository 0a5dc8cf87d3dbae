irscope_test(edit.cpp USES irscope_pipeline)
