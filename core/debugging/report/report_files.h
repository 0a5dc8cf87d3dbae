/// The words of a bug report, and its files.
#pragma once

#include "debugging/report/bug_report.h"

class QDir;

namespace irscope {

/// Whether the command reproduces the step, and which kind of command it is, in a sentence or two.
[[nodiscard]] std::string verdictOf(const BugReport &report);

/// The content of report.md.
[[nodiscard]] std::string markdownOf(const BugReport &report);

[[nodiscard]] std::optional<Failure> whyNoReportFolder(const QString &folder);

/// Copies `report.files` from `modules`, adds the report's own, and sets `report.folder`. See
/// `saveBugReport`.
[[nodiscard]] std::optional<Failure> writeReport(BugReport &report, const QDir &modules,
                                                 const QString &folder);

/// Adds a file to the report, and replaces none.
[[nodiscard]] std::optional<Failure> addToReport(BugReport &report, const QString &name,
                                                 const QByteArray &bytes);

/// A script that runs the command in the script's own folder.
[[nodiscard]] QByteArray scriptFor(const std::string &command);

} // namespace irscope
