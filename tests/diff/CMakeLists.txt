irscope_test(comparison.cpp USES irscope_diff irscope_layout)
