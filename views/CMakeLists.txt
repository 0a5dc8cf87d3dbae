qt_add_resources(examples ${PROJECT_SOURCE_DIR}/resources/examples.qrc ${PROJECT_SOURCE_DIR}/resources/lessons.qrc)

irscope_library(views
  SOURCES ${examples}
  USES irscope_document irscope_render Qt6::Widgets
  PRECOMPILE ${qt_widget_headers})
set_target_properties(irscope_views PROPERTIES AUTOMOC ON)
set_source_files_properties(${examples} PROPERTIES SKIP_AUTOGEN ON)
