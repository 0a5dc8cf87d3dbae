/// Writes the text of a bug report, and saves its files.
#pragma once

#include "debugging/report/bug_report.h"

class QDir;

namespace irscope {

/// Returns a sentence or two on whether the command reproduces the step, and which kind of command it is.
[[nodiscard]] std::string verdictOf(const BugReport &report);

/// Returns the content of report.md.
[[nodiscard]] std::string markdownOf(const BugReport &report);

[[nodiscard]] std::optional<Failure> whyNoReportFolder(const QString &folder);

/// Copies `report.files` from `modules`, adds report.md and the scripts, and sets `report.folder`. See
/// `saveBugReport` for the choice of folder.
[[nodiscard]] std::optional<Failure> writeReport(BugReport &report, const QDir &modules,
                                                 const QString &folder);

/// Adds all of the files, given by name and content, or none. It replaces no file.
[[nodiscard]] std::optional<Failure> addToReport(BugReport &report,
                                                 const std::vector<std::pair<QString, QByteArray>> &files);

/// Returns a shell script that runs the command in the script's own folder.
[[nodiscard]] QByteArray scriptFor(const std::string &command);

} // namespace irscope
