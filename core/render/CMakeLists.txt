irscope_library(render
  SOURCES code.cpp dot.cpp flow_picture.cpp image.cpp order_picture.cpp routes.cpp theme.cpp
  USES irscope_diff irscope_layout Qt6::Gui
  PRIVATE_USES Qt6::Svg)
