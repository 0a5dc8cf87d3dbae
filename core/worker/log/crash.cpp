#include "worker/log/crash.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

using llvm::StringRef;

bool statesCause(StringRef line) {
    return line.contains("LLVM ERROR: ") || line.contains("error in backend: ") ||
           (line.contains("Assertion ") && line.contains("failed")) ||
           line.contains("UNREACHABLE executed") || line.contains("rustc interrupted by SIG");
}

/// Parses `"gvn<no-pre>" on function "f"`, or the legacy form `'Machine code sinking' on function '@f'`.
void parseCulprit(Crash &crash, StringRef text) {
    const StringRef quote = text.take_front();
    auto [pass, unit] = text.substr(1).split(quote.str() + " on ");
    DumpBanner culprit{.pass = pass.str(), .level = Level::Module};
    crash.namesPipeline = quote == "\"" && pass.contains('(') && pass.contains(',');
    if (crash.namesPipeline)
        culprit.argument = pass.take_front(pass.find_first_of("<("));
    else if (quote == "\"")
        culprit.argument =
            pass.substr(pass.rfind('(') + 1).take_until([](char c) { return c == '<' || c == ')'; });
    if (unit.consume_front("function ")) {
        unit = unit.substr(1).rsplit(quote).first;
        unit.consume_front("@");
        culprit.level = Level::Function;
        culprit.functions = {unit.str()};
    } else if (!unit.starts_with("module")) {
        culprit.level = Level::Loop;
        culprit.functions = crash.culprit.functions;
    }
    crash.culprit = std::move(culprit);
}

} // namespace

bool isCrashMessage(StringRef line) {
    return statesCause(line) || line.ends_with("Stack dump:") || line.contains("PLEASE submit a bug report");
}

std::optional<Crash> crashIn(StringRef text) {
    std::optional<Crash> crash;
    for (const StringRef line : llvm::split(text, '\n')) {
        if (!crash && isCrashMessage(line))
            crash.emplace();
        if (crash && crash->message.empty() && statesCause(line))
            crash->message = line.trim();
        if (const StringRef entry = line.split(".\tRunning pass ").second; crash && !entry.empty())
            parseCulprit(*crash, entry);
    }
    return crash;
}

} // namespace irscope::log
