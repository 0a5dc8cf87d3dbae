/// `irscope-cli report`: a bug report for a step, with a reproducer that has been checked.
#include "document/reduction.h"
#include "document/report_files.h"
#include "interruptible.h"
#include "invocation.h"
#include "terminal.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <array>
#include <iostream>
#include <unistd.h>

namespace irscope::cli {
namespace {

/// One line on a terminal, which each call replaces.
void showActivity(const QString &text) {
    if (isatty(STDERR_FILENO))
        std::cerr << "\r\x1b[K" << printable(text.left(78).toStdString()) << std::flush;
}

QJsonObject jsonOf(const BugReport &report, const Trace &trace) {
    static constexpr std::array scopes = {"pass", "prefix", "back-end"};
    const auto orNull = [](const std::string &text) {
        return text.empty() ? QJsonValue() : QJsonValue(QString::fromStdString(text));
    };
    const StepStart &step = trace[report.step].start;
    return {{"step", qint64{number(report.step)}},
            {"pass", QString::fromStdString(trace[step.pass])},
            {"unit", QString::fromStdString(trace[step.unit])},
            {"failure", orNull(report.symptom ? report.message : "")},
            {"reproducer", orNull(report.reproduces ? scopes.at(number(report.reproducer->scope)) : "")},
            {"command", orNull(report.reproduces ? report.command() : "")},
            {"folder", report.folder},
            {"files", QJsonArray::fromStringList(report.files)},
            {"reduced", orNull(report.reduced.name.toStdString())}};
}

int run(Invocation &invocation) {
    const Options &options = invocation.options;
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const std::optional<StepIndex> step = options.step ? invocation.step() : failedStep(invocation.document);
    if (!step)
        return invocation.fail(invocation.breakage().value_or(
            Failure{"no step has failed, so choose one with --step", Failure::Kind::Usage}));
    Result<BugReport> report = await(saveBugReport(
        invocation.document, *step, QString::fromStdString(options.given.at("-o,--output")), showActivity));
    showActivity({});
    if (!report)
        return invocation.fail(report.failure());
    if (!options.json)
        std::cout << printable((report->symptom ? report->message : report->title) + '\n' +
                               verdictOf(*report) + (report->reproduces ? "\n    " + report->command() : "") +
                               "\nThe report is " + QDir(report->folder).filePath("report.md").toStdString())
                  << '\n'
                  << std::flush;

    std::optional<Failure> unreduced;
    if (options.given.contains("--reduce")) {
        std::stop_source stop;
        Result<BugReport> reduced =
            await(reduce(*report, showActivity, stop.get_token()), [&] { stop.request_stop(); });
        showActivity({});
        if (reduced)
            report = std::move(reduced);
        else
            unreduced = reduced.failure();
    }
    if (options.json) {
        QJsonObject result = jsonOf(*report, invocation.trace());
        result["error"] = unreduced ? QJsonValue(QString::fromStdString(unreduced->message)) : QJsonValue();
        std::cout << QJsonDocument(result).toJson().constData();
    } else if (!report->reduced.name.isEmpty()) {
        std::cout << "llvm-reduce shrank it from " << report->reduced.bytesBefore << " to "
                  << report->reduced.bytesAfter << " bytes:\n    " << printable(report->reduced.command)
                  << '\n';
    }
    return unreduced ? complain(*unreduced) : 0;
}

} // namespace

Command reportCommand() {
    return {"report",
            run,
            "Save a bug report for the failed step, or for --step, with a checked reproducer",
            "  irscope-cli report a.c --load-pass-plugin ./mine.so -o bug --reduce\n"
            "  irscope-cli report a.c --step 40 -o bug",
            {{"-o,--output", "FOLDER", "Where to put it. Nothing that is there is replaced", true},
             {"--reduce", nullptr, "Shrink the module with llvm-reduce; Ctrl+C keeps the smallest so far"}}};
}

} // namespace irscope::cli
