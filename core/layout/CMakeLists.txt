irscope_library(layout
  SOURCES
    traversal.cpp block_order.cpp dominators.cpp loops.cpp
    layered.cpp rows.cpp outlook.cpp ordering.cpp cascades.cpp spines.cpp
    slack.cpp labels.cpp placement.cpp tracks.cpp routing.cpp
  USES irscope_model)
