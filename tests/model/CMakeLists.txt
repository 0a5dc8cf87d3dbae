irscope_test(wire.cpp USES irscope_model)
