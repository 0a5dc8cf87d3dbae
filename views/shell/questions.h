/// Modal dialogs that ask whether to trust a document or a project, save changes or recover unsaved work.
///
/// Each is a task that ends when the user answers. Destroying the task closes its dialog.
#pragma once

#include "client/task.h"

#include <QDateTime>

class QWidget;

namespace irscope {

class Workbench;
struct PreparedInput;
struct RunOptions;

enum class Answer : std::uint8_t { Yes, No, Cancel };

/// Asks for the permissions that `prepared` needs, then grants or removes them. Returns false on Cancel.
Task<bool> askForPermissions(Workbench &workbench, PreparedInput &prepared, RunOptions options);
/// Asks whether a document that is already open may read files.
Task<Answer> askToReadFiles(Workbench &workbench, const QString &name, const std::string &reason);

Task<Answer> askToSave(QWidget &window, const QString &name, bool hasFile);
Task<Answer> askToRecover(QWidget &window, const QString &name, const QDateTime &when);
/// Returns the path to save to, or an empty string if the user cancels.
/// Each filter ends as in "C source (*.c)". A name without a suffix gets that of the chosen filter.
Task<QString> askForSavePath(QWidget &window, QString suggestion, QStringList filters);
/// Waits until the run has compiled the module and resolved the pending options, which saving needs. Returns
/// false if the user cancels.
Task<bool> waitForSettings(Workbench &workbench);

} // namespace irscope
