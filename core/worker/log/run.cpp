#include "worker/log/run.h"

#include "pipeline/stages.h"
#include "protocol/input_detection.h"
#include "protocol/settings_table.h"
#include "worker/log/log.h"
#include "worker/log/remark_files.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

/// A log can go from MLIR to LLVM IR, and on to the MLIR of the next kernel.
[[noreturn]] void readDumps(Log &log) {
    readLlvm(log);
    while (const std::optional<std::string_view> line = log.lines.next()) {
        log.lines.unread();
        if (isSpirvBanner(*line))
            readSpirv(log);
        if (log.hasCode || log.steps.latest() != StepIndex::Input)
            log.steps.beginAfresh(log.ownStep("[next module]"));
        readMlir(log);
        if (log.isAtEnd())
            break;
        log.steps[log.steps.latest()].output += std::exchange(log.output, {});
        if (log.hasCode)
            log.steps.beginAfresh(log.ownStep("[to LLVM IR]"));
        readLlvm(log);
    }
    if (!log.lines.error().empty())
        log.channel.finish(Failure{log.input.name + ": cannot read it: " + log.lines.error()});
    if (!log.hasCode && !log.failure && log.steps.latest() == StepIndex::Input)
        log.channel.finish(Failure{log.input.name + ": this log has no whole dump of any code"});
    log.steps[log.steps.latest()].output += log.output;
    log.steps.finish(log.hasFailedStep);
    log.channel.send(log.lines.progress());
    log.channel.finish(log.failure ? Record(*log.failure) : record::Done{});
}

void warnAboutIgnoredOptions(const RunRequest &request, Channel &channel) {
    const Settings &given = request.settings;
    const std::string &passes = given.pipeline.source;
    std::vector<llvm::StringRef> ignored;
    if (!passes.empty() && passes != defaultPasses(Language::Llvm, given.target))
        ignored.emplace_back("--passes");
    if (!request.disabled.empty())
        ignored.emplace_back("--disable");
    forEachPlainSetting([&](const auto &setting) {
        // --isolate is refused for a log, so an isolated function is left from before the file became one.
        if (setting.option.name && !setting.isDefaultIn(given) && !setting.is(&Settings::isolation))
            ignored.emplace_back(setting.option.name);
    });
    if (!ignored.empty())
        channel.send(record::Warning{request.input.name + " is a log of a run that is over, so " +
                                     llvm::join(ignored, ", ") +
                                     (ignored.size() == 1 ? " changes" : " change") + " nothing"});
}

} // namespace

void run(const RunRequest &request, Channel &channel) {
    const std::string &name = request.input.name;
    if (request.exportFormat != ExportFormat::None)
        channel.finish(Failure{name +
                               " is a log of another compiler's run, and has no whole module to export. "
                               "Open the module itself to run its passes."});
    warnAboutIgnoredOptions(request, channel);
    channel.sendPhase("reading " + name);
    if (holdsRemarks(request.input))
        readRemarks(request.input, channel);
    Log log(request.input, channel);
    readDumps(log);
}

} // namespace irscope::log
