#include "debugging/check/check_test.h"

#include "debugging/check/function_check.h"
#include "debugging/check/link_flags.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/shell.h"

#include <QDir>

namespace irscope {
namespace {

std::vector<std::string> programOptions(const Document &document, const CheckOptions &options) {
    const QDir folder(absolutePath(options.folder));
    std::vector<std::string> words;
    words.reserve(options.arguments.size());
    for (const std::string &argument : options.arguments)
        words.insert(words.end(), {"--arg", argument});
    if (!options.standardInput.isEmpty())
        words.push_back("--stdin=" + folder.absoluteFilePath(options.standardInput).toStdString());
    if (options.seconds)
        words.push_back("--test-timeout=" + QString::number(*options.seconds).toStdString());
    for (const std::string &flag : linkFlagsOf(document, options))
        words.push_back("--link-flag=" + flag);
    return words;
}

} // namespace

Task<std::optional<ModuleTest>> moduleTestOfCheck(const Document &document, CheckOptions options,
                                                  CheckResult result) {
    States states(document, options.last, [](const QString &) {});
    if (std::ranges::count(states.irSteps, *result.step) == 0)
        co_return std::nullopt;
    // A function that shows the fault by itself leaves a smaller module than a program does.
    const Result<CheckResult> local = co_await checkFunctionsAt(states, *result.step, "");
    const std::string function =
        local && local->verdict == Verdict::Miscompiled ? local->function : result.function;
    std::vector<std::string> words =
        function.empty() ? programOptions(document, options) : std::vector{"--function=" + function};
    words.insert(words.begin(), {commandLineProgram(), "check"});
    if (document.limits.megabytes != 0)
        words.push_back("--memory-limit=" + std::to_string(document.limits.megabytes));
    const std::string command = shellJoin(words);
    co_return ModuleTest{
        .command = command + " before.ll MODULE",
        .script = "#!/bin/sh\n"
                  "# Exits with 1 if the module in $1 is a wrong version of the one in $2, or of before.ll,\n"
                  "# and with 125 if it cannot tell.\n"
                  "result=$(" +
                  command + R"sh( "${2:-$(dirname -- "$0")/before.ll}" "$1") || exit 125
printf '%s\n' "$result"
case $result in miscompiled*) exit 1 ;; unknown*) exit 125 ;; esac
)sh",
        .folder = options.folder,
        .comparesModules = true};
}

} // namespace irscope
