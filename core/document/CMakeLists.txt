irscope_library(document
  SOURCES
    compile_commands.cpp
    document.cpp
    export.cpp
    files.cpp
    opt_command.cpp
    options.cpp
    reflection.cpp
    run.cpp
    selection.cpp
    shell.cpp
    side_worker.cpp
    worker.cpp
  USES irscope_diff irscope_pipeline Qt6::Gui
  PRIVATE_USES CLI11::CLI11)
set_target_properties(irscope_document PROPERTIES AUTOMOC ON)
