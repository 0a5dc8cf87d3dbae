#include "worker/log/log.h"

namespace irscope::log {

std::string Log::locationOf(std::uint64_t line) const {
    return input.name + ':' + std::to_string(line) + ": ";
}

bool Log::isAtEnd() {
    if (!lines.next())
        return true;
    lines.unread();
    return false;
}

void Log::reportProgress() {
    constexpr std::uint64_t interval = std::uint64_t{1} << 21;
    if (const record::Progress progress = lines.progress(); progress.done >= nextProgress) {
        nextProgress = progress.done + interval;
        channel.send(progress);
        channel.flush();
    }
}

void Log::warnOfCutDump(std::uint64_t line) {
    channel.send(record::Warning{locationOf(line) + "this dump is cut short, and is left out"});
}

StepStart Log::ownStep(const char *name) {
    return {.pass = tables.intern(name), .unit = tables.intern("[module]"), .runReason = RunReason::Logged};
}

void Log::endWith(const Crash &crash, bool isInLatestStep) {
    hasFailedStep = isInLatestStep;
    failure = {std::string("the log ends with a crash of the compiler") +
                   (isInLatestStep ? "" : ", in a pass that it does not name") +
                   (crash.message.empty() ? "" : ": " + crash.message),
               Failure::Kind::CompilerCrash};
}

} // namespace irscope::log
