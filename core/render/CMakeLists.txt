irscope_library(render
  SOURCES code.cpp dot.cpp flow_picture.cpp image.cpp order_picture.cpp routes.cpp theme.cpp
    resource_dot.cpp resource_labels.cpp resource_picture.cpp
  USES irscope_diff irscope_layout Qt6::Gui
  PRIVATE_USES Qt6::Svg)
