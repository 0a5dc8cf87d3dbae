#include "debugging/report/report_files.h"

#include "document/files.h"
#include "io/paths.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>

#include <algorithm>
#include <filesystem>

namespace irscope {
namespace {

/// Wraps the text in a Markdown code fence that is longer than any fence in the text.
std::string fenced(const std::string &text) {
    std::string fence = "```";
    while (text.find(fence) != std::string::npos)
        fence += '`';
    return fence + '\n' + text + (text.ends_with('\n') ? "" : "\n") + fence + "\n\n";
}

std::string purposeOf(const QString &name, const BugReport &report) {
    if (name == "before.bc" || name == "input.bc")
        return "as bitcode, which keeps the order of uses: " + purposeOf(name.chopped(3), report);
    if (name.startsWith("before"))
        return report.reproducer && report.reproducer->scope == Reproducer::Scope::BackEnd
                   ? "the module that the back end is given"
                   : "the module before the step";
    if (name.startsWith("input"))
        return "the module that the pipeline starts from";
    if (name == "after.s")
        return "the code that irscope generates";
    return name.startsWith("after") ? "the module after the step, as irscope has it" : "";
}

/// Returns true if the folder has a file name that the report, its command or its reduction would use.
bool clashes(const QDir &folder, QStringList names) {
    names << "report.md" << "reproduce.sh" << "output.txt" << "out.ll" << "out.bc" << "out.s" << "out.o"
          << "out.spv" << "out.mlir"
          << "out.spvasm" << "reduced.ll" << "reduced.bc" << "reproduce-reduced.sh" << "interesting.sh"
          << ModuleTest::fileName;
    return std::ranges::any_of(names, [&](const QString &name) {
        const QFileInfo file(pathForQt(folder.filePath(name)));
        return file.exists() || file.isSymLink();
    });
}

} // namespace

std::string verdictOf(const BugReport &report) {
    if (!report.reproducer)
        return "There is no command, since no program but irscope has this step.";
    const Reproducer &reproducer = *report.reproducer;
    const std::string same = report.sameness();
    if (!report.reproduces)
        return "Not reproduced: no command that was tried gives " + same + '.';
    const std::string input = reproducer.input.name.toStdString();
    const std::string detail =
        report.isOnlyAboutUnit
            ? (reproducer.tool == "opt"
                   ? " to the function. The pass is a required one, so opt runs it on the others too."
                   : " to the operation. The pass runs on all others of its kind too.")
        : report.signature.kind == FailureSignature::Kind::Hang
            ? ": it is still running after " + QString::number(report.signature.seconds).toStdString() + " s."
            : ".";
    switch (reproducer.scope) {
    case Reproducer::Scope::OnePass:
        return "Reproduced by the pass alone: " + reproducer.tool + " on " + input + " gives " + same +
               detail;
    case Reproducer::Scope::Prefix:
        return "Reproduced by the pipeline prefix, but not by the pass alone: " + reproducer.tool + " on " +
               input + " gives " + same + detail;
    case Reproducer::Scope::Compiler:
        return "Reproduced by the compiler's own pipeline, but not by the pass alone: " + reproducer.tool +
               " on " + input + " gives " + same + detail;
    case Reproducer::Scope::BackEnd:
        break;
    }
    return "Reproduced by the whole back end: " + reproducer.tool + " on " + input + " gives " +
           (report.signature ? same + detail : "the same code.");
}

std::string markdownOf(const BugReport &report) {
    std::string text = "# Bug report\n\n" + fenced(report.title + '\n' + report.runDescription) +
                       "## What happens\n\n" + fenced(report.message) + "## How to reproduce it\n\n" +
                       verdictOf(report) + "\n\n";
    if (report.reproduces)
        text += fenced(report.command());
    if (report.reproduces && !report.output.empty())
        text += "It prints:\n\n" + fenced(report.output);
    if (!report.stepOutput.empty() && (!report.reproduces || report.output.empty()))
        text += "In irscope the step printed:\n\n" + fenced(report.stepOutput);
    if (!report.failedAttempts.empty() &&
        (!report.reproduces || report.reproducer->scope == Reproducer::Scope::Prefix ||
         report.reproducer->scope == Reproducer::Scope::Compiler)) {
        std::string attempts;
        for (const BugReport::FailedAttempt &attempt : report.failedAttempts)
            attempts += attempt.command + "\n    " + attempt.why + '\n';
        text += "## What does not reproduce it\n\n" + fenced(attempts);
    }
    text += "## Files\n\n";
    for (const QString &name : report.files)
        if (const std::string purpose = purposeOf(name, report); !purpose.empty())
            text += "- `" + name.toStdString() + "`: " + purpose + '\n';
    if (report.reproducer)
        text += report.reproduces ? "- `reproduce.sh`: the command\n"
                                  : "- `reproduce.sh`: the first of the commands that were tried\n";
    if (report.test)
        text += "- `test.sh`: runs the test on the module that it is given\n";
    return text;
}

QByteArray scriptFor(const std::string &command) {
    return "#!/bin/sh\ncd -- \"$(dirname -- \"$0\")\" || exit\n" + QByteArray::fromStdString(command) + '\n';
}

std::optional<Failure> whyNoReportFolder(const QString &folder) {
    if (folder.isEmpty())
        return Failure{"the report needs a folder", Failure::Kind::Usage};
    QString path = absolutePath(folder);
    while (!QFileInfo::exists(pathForQt(path)) && path != "/")
        path = QFileInfo(path).path();
    const QFileInfo nearest(pathForQt(path));
    if (nearest.isDir() && nearest.isWritable())
        return std::nullopt;
    return Failure{folder.toStdString() + ": cannot write a report there: " + path.toStdString() +
                   (nearest.isDir() ? " is not writable" : " is a file, not a folder")};
}

std::optional<Failure> addToReport(BugReport &report,
                                   const std::vector<std::pair<QString, QByteArray>> &files) {
    std::vector<FileContent> contents;
    for (const auto &[name, bytes] : files) {
        const QString path = QDir(report.folder).filePath(name);
        if (const QFileInfo file(pathForQt(path)); file.exists() || file.isSymLink())
            return Failure{path.toStdString() + ": cannot write it: File exists"};
        contents.push_back({path, std::string_view(bytes.constData(), bytes.size())});
    }
    if (std::optional<Failure> failure = writeFiles(contents))
        return failure;
    for (const auto &[name, bytes] : files) {
        if (QFile file(pathForQt(QDir(report.folder).filePath(name))); name.endsWith(".sh"))
            file.setPermissions(file.permissions() | QFile::ExeOwner | QFile::ExeGroup | QFile::ExeOther);
        if (!report.files.contains(name))
            report.files << name;
    }
    return std::nullopt;
}

std::optional<Failure> writeReport(BugReport &report, const QDir &modules, const QString &folder) {
    report.folder = folder;
    if (clashes(folder, report.files)) {
        const QString stem = QDir(folder).filePath("step-" + QString::number(number(report.step)));
        report.folder = stem;
        for (int count = 2; QFileInfo::exists(pathForQt(report.folder)); ++count)
            report.folder = stem + '-' + QString::number(count);
    }
    if (std::error_code error;
        !std::filesystem::create_directories(nativePath(report.folder), error) && error)
        return Failure{report.folder.toStdString() + ": cannot make this folder: " + error.message()};

    std::vector<std::pair<QString, QByteArray>> files;
    for (const QString &name : report.files) {
        QFile module(modules.filePath(name));
        if (!module.open(QIODevice::ReadOnly))
            return Failure{module.fileName().toStdString() + ": " + module.errorString().toStdString()};
        files.emplace_back(name, module.readAll());
    }
    if (report.reproducer)
        files.emplace_back(
            "reproduce.sh",
            scriptFor((report.reproduces ? "" : "# This did not reproduce it.\n") + report.command()));
    if (report.test)
        files.emplace_back(ModuleTest::fileName, QByteArray::fromStdString(report.test->script));
    if (const std::string &output = report.reproduces ? report.output : report.stepOutput; !output.empty())
        files.emplace_back("output.txt", QByteArray::fromStdString(output));
    files.emplace_back("report.md", QByteArray::fromStdString(markdownOf(report)));
    return addToReport(report, files);
}

} // namespace irscope
