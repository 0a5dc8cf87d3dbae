/// Modal dialogs that ask whether to trust a document, save changes or recover unsaved work.
///
/// Each function blocks until the user answers, since the caller's next action depends on the answer.
#pragma once

#include <QDateTime>

class QWidget;

namespace irscope {

class Workbench;
struct PreparedInput;
struct RunOptions;

enum class Answer : std::uint8_t { Yes, No, Cancel };

/// Asks for the permissions that `prepared` needs, then grants or removes them. Returns false on Cancel.
[[nodiscard]] bool askForPermissions(Workbench &workbench, PreparedInput &prepared,
                                     const RunOptions &options);

/// Asks whether a document that is already open may read files. Returns true if the user agrees.
[[nodiscard]] bool askToReadFiles(Workbench &workbench, const QString &name, const std::string &reason);

[[nodiscard]] Answer askToSave(QWidget &window, const QString &name, bool hasFile);
[[nodiscard]] Answer askToRecover(QWidget &window, const QString &name, const QDateTime &when);
/// Returns the path to save to, or an empty string if the user cancels.
[[nodiscard]] QString askForDocumentPath(QWidget &window, const QString &suggestion);

} // namespace irscope
