#include "debugging/report/failure_signature.h"

#include "client/run.h"
#include "debugging/exit_status.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace irscope {
namespace {

QString escaped(QString text) {
    static const QRegularExpression special(R"(([\\.[{()*+?^$|]))");
    return text.replace(special, R"(\\1)");
}

/// Returns a regex for the message's first line. Any number matches, since addresses and ids vary by run.
QString patternFor(const QString &message) {
    static const QRegularExpression numbers("0x[0-9a-f]+|[0-9]+");
    QStringList parts = message.trimmed().section('\n', 0, 0).trimmed().left(200).split(numbers);
    std::ranges::transform(parts, parts.begin(), escaped);
    return parts.join("[0-9][0-9a-fx]*");
}

int signalNamed(const QString &name) {
    for (int signal = 1; signal < NSIG; ++signal)
        if (const char *known = sigabbrev_np(signal); known && name == known)
            return signal;
    return 0;
}

} // namespace

bool FailureSignature::matches(const ScriptResult &result) const {
    const QString output = QString::fromStdString(result.output);
    return !result.timedOut && (status ? result.status == *status : result.status != 0) &&
           std::ranges::all_of(patterns, [&](const QString &pattern) {
               return output.contains(QRegularExpression(pattern, QRegularExpression::MultilineOption));
           });
}

void FailureSignature::addCrashSite(const std::string &output) {
    // Wherever a library is loaded, the last three digits of an address in it stay the same.
    static const QRegularExpression frame(R"(^\d+ +(\S+) +0x[0-9a-f]+([0-9a-f]{3})\b)",
                                          QRegularExpression::MultilineOption);
    static const QRegularExpression runtime(R"(^(libc|libpthread|libstdc\+\+|libgcc_s)\.so)");
    QList<QRegularExpressionMatch> frames;
    for (const QRegularExpressionMatch &match : frame.globalMatch(QString::fromStdString(output)))
        frames << match;
    const auto inRuntime = [](const QRegularExpressionMatch &match) {
        return match.captured(1).contains(runtime);
    };
    // The signal handler comes first, and is called by the C library. A stack overflow can end in any frame,
    // so a frame from the middle of the recursion is used instead.
    constexpr qsizetype overflowing = 200;
    const auto site = frames.size() >= overflowing ? frames.begin() + overflowing / 2
                                                   : std::find_if_not(std::ranges::find_if(frames, inRuntime),
                                                                      frames.end(), inRuntime);
    // No command of a report loads irscope's own code, or the LLVM that comes with rustc.
    static const QRegularExpression absent(R"(^irscope-|^librustc_driver|^libLLVM.*-rust-)");
    if (site == frames.end() || site->captured(1).contains(absent))
        return;
    if (const QString pattern = escaped(site->captured(1)) + " +0x[0-9a-f]+" + site->captured(2) + "( |$)";
        !patterns.contains(pattern))
        patterns << pattern;
}

std::string FailureSignature::describeMatch() const {
    static constexpr std::array words = {
        "the same change",         "the same crash", "the same early exit",  "the same hang",
        "the same lack of memory", "the same error", "the same invalid code"};
    return words.at(number(kind));
}

FailureSignature signatureOfInvalidIr(const std::string &verifierMessage) {
    static const QRegularExpression preamble("^.*?(finds the step|invalid IR|invalid module): "
                                             "(in function '.*?': )?");
    return {.kind = FailureSignature::Kind::Invalid,
            .patterns = {patternFor(QString::fromStdString(verifierMessage).remove(preamble))}};
}

FailureSignature failureSignatureOf(const Trace &trace, StepIndex step, const std::string &message) {
    using enum FailureSignature::Kind;
    // A name may contain any words, so search for the cause only after the unit's name.
    const std::string subject = " on " + describeUnit(trace[step].start, trace) + ' ';
    const std::size_t at = message.find(subject);
    QString cause =
        QString::fromStdString(at == std::string::npos ? message : message.substr(at + subject.size()));

    if (cause.startsWith("crashed (SIG") || cause.startsWith("was killed (SIG")) {
        FailureSignature signature{Crash, statusOfSignals +
                                              signalNamed(cause.section("(SIG", 1).section(')', 0, 0))};
        signature.addCrashSite(trace.outputOf(step).output);
        return signature;
    }
    if (cause.startsWith("exited with status "))
        return {Exit, cause.section(' ', -1).toInt()};
    if (cause.startsWith("timed out") || cause.startsWith("was cancelled"))
        return {Hang, statusOfTimeout};
    if (cause.startsWith("failed: "))
        cause = cause.section(": ", 1);
    if (cause.startsWith("out of memory"))
        return {.kind = OutOfMemory, .patterns = {"out of memory|bad_alloc"}};
    if (cause.startsWith("it left ") || cause.startsWith("it wrote "))
        return signatureOfInvalidIr(cause.toStdString());
    return {.kind = Error, .patterns = {patternFor(cause)}};
}

} // namespace irscope
