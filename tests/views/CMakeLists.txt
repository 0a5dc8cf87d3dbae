add_library(window_driver STATIC driver.cpp)
target_link_libraries(window_driver PUBLIC irscope_views irscope_support Qt6::Test)
target_include_directories(window_driver PUBLIC .)
target_compile_options(window_driver PRIVATE -O0)
irscope_precompile(window_driver ${qt_widget_headers} <QTest>)

irscope_test(control_flow.cpp USES window_driver)
irscope_test(explorer.cpp USES window_driver)
irscope_test(text.cpp USES window_driver)
