#include "debugging/check/check_test.h"

#include "debugging/check/function_check.h"
#include "io/installation.h"
#include "io/shell.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/compiler_command.h"

namespace irscope {
namespace {

std::vector<std::string> programOptions(const Document &document, const CheckOptions &options) {
    std::vector<std::string> words;
    words.reserve(options.arguments.size());
    for (const std::string &argument : options.arguments)
        words.insert(words.end(), {"--arg", argument});
    if (!options.standardInput.isEmpty())
        words.push_back("--stdin=" + options.standardInput.toStdString());
    if (const std::vector<std::string> &command = document.host().command; !command.empty())
        for (const CompilerFlag &flag :
             classifyFlags(std::span(command).subspan(1), compilerKindOf(command.front())))
            for (const std::string &word :
                 flag.kind == CompilerFlag::Kind::Link ? flag.words : std::vector<std::string>())
                words.push_back("--link-flag=" + word);
    for (const std::string &flag : options.linkFlags)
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
    const std::string command = shellJoin(words);
    co_return ModuleTest{
        .command = command + " before.ll MODULE",
        .script = "#!/bin/sh\n"
                  "# Fails if the module in $1 is a wrong version of the one in $2, or of before.ll.\n"
                  "! " +
                  command +
                  R"( "${2:-$(dirname -- "$0")/before.ll}" "$1" | grep -x -A 60 miscompiled)"
                  "\n",
        .folder = options.folder,
        .comparesModules = true};
}

} // namespace irscope
