irscope_test(cases.cpp)
irscope_test(commands.cpp USES Qt6::Gui)
irscope_test(faults.cpp)
irscope_test(inputs.cpp)
