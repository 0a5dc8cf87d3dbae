qt_add_resources(examples ${PROJECT_SOURCE_DIR}/resources/examples.qrc)

irscope_library(views
  SOURCES
    cfg/cfg_view.cpp
    cfg/flow_pane.cpp
    cfg/layouter.cpp
    cfg/order_pane.cpp
    common/appearance.cpp
    common/save_dialog.cpp
    common/view.cpp
    common/widgets.cpp
    functions/function_list.cpp
    functions/function_model.cpp
    graph/canvas.cpp
    graph/save_picture.cpp
    pipeline/pass_palette.cpp
    pipeline/pass_tree.cpp
    pipeline/pipeline_pane.cpp
    resources/binding_table.cpp
    resources/resource_notes.cpp
    resources/resource_view.cpp
    steps/step_details.cpp
    steps/step_list.cpp
    steps/step_model.cpp
    steps/timeline.cpp
    text/sheet.cpp
    text/sheet_painter.cpp
    text/text_pane.cpp
    text/text_view.cpp
    window/banner.cpp
    window/exporter.cpp
    window/main_window.cpp
    window/opener.cpp
    window/place_bar.cpp
    window/run_controls.cpp
    window/run_status.cpp
    window/step_actions.cpp
    window/welcome.cpp
    ${examples}
  USES irscope_document irscope_render Qt6::Widgets)
set_target_properties(irscope_views PROPERTIES AUTOMOC ON)
set_source_files_properties(${examples} PROPERTIES SKIP_AUTOGEN ON)
