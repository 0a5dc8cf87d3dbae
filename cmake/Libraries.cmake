# irscope_library(NAME [USES ...] [PRIVATE_USES ...] [PRECOMPILE ...] [SOURCES ...] [WITHOUT ...])
#
# Makes the static library irscope_NAME from the .cpp files in and below the current folder, with SOURCES and less
# WITHOUT. Others include its headers as "NAME/file.h", through a link in an include root of its own, so including a
# library that one does not use fails to build.
function(irscope_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;WITHOUT;USES;PRIVATE_USES;PRECOMPILE" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_WITHOUT})
  add_library(irscope_${name} STATIC ${sources} ${arg_SOURCES})
  target_include_directories(irscope_${name} PUBLIC ${root})
  target_link_libraries(irscope_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE_USES})
  irscope_precompile(irscope_${name} ${arg_PRECOMPILE})
endfunction()

# Parsing the headers of LLVM, Qt and the standard library takes two thirds of the time of a typical file.
function(irscope_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <cmath> <deque> <functional> <map> <memory> <numeric> <optional> <set> <span>
    <string> <unordered_map> <unordered_set> <variant> <vector> ${ARGN})
endfunction()

set(llvm_ir_headers
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/Analysis/LoopInfo.h>
  <llvm/IR/DiagnosticInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/Support/FormatVariadic.h>)
set(qt_core_headers
  <QDir> <QEventLoop> <QFile> <QJsonArray> <QJsonDocument> <QJsonObject> <QProcess> <QRegularExpression> <QTimer>)
set(qt_gui_headers ${qt_core_headers} <QPainter> <QPainterPath> <QUndoStack>)
set(qt_widget_headers ${qt_gui_headers}
  <QAction> <QApplication> <QBoxLayout> <QDialog> <QHeaderView> <QLabel> <QLineEdit> <QMainWindow> <QMenu>
  <QMouseEvent> <QPlainTextEdit> <QPushButton> <QTableView> <QToolBar> <QTreeWidget>)
