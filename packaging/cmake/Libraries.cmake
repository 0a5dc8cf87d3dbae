# irscope_library([USES ...] [PRIVATE_USES ...] [PRECOMPILED std|llvm|qt_core|qt_gui|qt_widgets] [SOURCES ...] [WITHOUT ...])
#
# Makes a static library of the .cpp files in and below the current folder, with SOURCES and less WITHOUT. Subfolders
# that have a CMakeLists.txt are left out. For core/worker/log the target is irscope_worker_log, and others include
# "worker/log/file.h". Each library has an include root of its own, so including one that is not used fails to build.
function(irscope_library)
  cmake_parse_arguments(arg "" "PRECOMPILED" "SOURCES;WITHOUT;USES;PRIVATE_USES" ${ARGN})
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "^(app|core|tests)/" "" path ${path})
  string(REPLACE / _ name ${path})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${path} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_WITHOUT})
  file(GLOB nested RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(list IN LISTS nested)
    cmake_path(GET list PARENT_PATH folder)
    list(FILTER sources EXCLUDE REGEX ^${folder}/)
  endforeach()

  add_library(irscope_${name} STATIC ${sources} ${arg_SOURCES})
  target_include_directories(irscope_${name} PUBLIC ${root})
  target_link_libraries(irscope_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE_USES})
  if(NOT arg_PRECOMPILED)
    set(arg_PRECOMPILED std)
  endif()
  target_precompile_headers(irscope_${name} REUSE_FROM precompiled_${arg_PRECOMPILED})
  if(arg_PRECOMPILED STREQUAL llvm)
    target_link_libraries(irscope_${name} PRIVATE without_rtti)
  endif()
endfunction()

# Parsing the headers of LLVM, Qt and the standard library takes two thirds of the time of a typical file.
function(irscope_precompile target)
  target_precompile_headers(${target} PRIVATE ${std_headers} ${ARGN})
endfunction()

set(qt_core_headers
  <QDir> <QEventLoop> <QFile> <QJsonArray> <QJsonDocument> <QJsonObject> <QProcess> <QRegularExpression> <QTimer>)
set(qt_gui_headers ${qt_core_headers} <QPainter> <QPainterPath> <QUndoStack>)
set(qt_widget_headers ${qt_gui_headers}
  <QAction> <QApplication> <QBoxLayout> <QDialog> <QHeaderView> <QLabel> <QLineEdit> <QMainWindow> <QMenu>
  <QMouseEvent> <QPlainTextEdit> <QPushButton> <QTableView> <QToolBar> <QTreeWidget>)

# Makes the target precompiled_NAME, which only holds precompiled headers for other targets to share.
function(irscope_shared_headers name)
  cmake_parse_arguments(arg "" "" "USES" ${ARGN})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(precompiled_${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(precompiled_${name} PRIVATE ${arg_USES})
  irscope_precompile(precompiled_${name} ${arg_UNPARSED_ARGUMENTS})
endfunction()
