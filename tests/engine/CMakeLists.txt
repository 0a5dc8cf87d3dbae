irscope_test(recorder.cpp USES irscope_document)
irscope_test(same_as_opt.cpp USES irscope_document)
irscope_test(checkpoints.cpp USES irscope_document)
irscope_test(remarks.cpp)
