qt_add_resources(examples ${PROJECT_SOURCE_DIR}/resources/examples.qrc ${PROJECT_SOURCE_DIR}/resources/lessons.qrc
  ${PROJECT_SOURCE_DIR}/resources/icons.qrc)

irscope_library(SOURCES ${examples} PRECOMPILED qt_widgets USES irscope_debugging Qt6::Widgets PRIVATE_USES Qt6::Svg)
set_target_properties(irscope_views PROPERTIES AUTOMOC ON)
set_source_files_properties(${examples} PROPERTIES SKIP_AUTOGEN ON)
