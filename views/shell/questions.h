/// What the window asks before it trusts a document, loses changes, or brings back lost work.
///
/// Each waits for its answer, since what the caller does next depends on it.
#pragma once

#include <QDateTime>

class QWidget;

namespace irscope {

class Workbench;
struct PreparedInput;
struct RunOptions;

enum class Answer : std::uint8_t { Yes, No, Cancel };

/// Gives whether to go on. The opening then has no requests left: they are granted, or taken out.
[[nodiscard]] bool askForPermissions(Workbench &workbench, PreparedInput &prepared,
                                     const RunOptions &options);

/// For a document that is open already, and turns out to need files.
[[nodiscard]] bool askToReadFiles(Workbench &workbench, const QString &name, const std::string &reason);

[[nodiscard]] Answer askToSave(QWidget &window, const QString &name, bool hasFile);
[[nodiscard]] Answer askToRecover(QWidget &window, const QString &name, const QDateTime &when);
/// Empty if the user gives up.
[[nodiscard]] QString askForDocumentPath(QWidget &window, const QString &suggestion);

} // namespace irscope
