irscope_test(loops.cpp graphs.cpp USES irscope_layout rapidcheck)
irscope_test(layered.cpp graphs.cpp faults.cpp USES irscope_layout rapidcheck)
