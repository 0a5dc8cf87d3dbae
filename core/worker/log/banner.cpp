#include "worker/log/banner.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

using Kind = DumpBanner::Kind;
using llvm::StringRef;

/// Removes a suffix such as " (early-cse)" from a description, and returns the name in it.
StringRef takeArgument(StringRef &text) {
    const auto [description, rest] = text.rsplit(" (");
    const auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_' || c == '.'; };
    if (!rest.ends_with(')') || description.ends_with(" on") || !llvm::all_of(rest.drop_back(), isPlain))
        return {};
    text = description;
    return rest.drop_back();
}

void setLoop(DumpBanner &banner, StringRef header) {
    banner.level = Level::Loop;
    header.consume_front("%");
    if (header != "<unnamed loop>" && !llvm::all_of(header, llvm::isDigit))
        banner.loop = header;
}

void setUnit(DumpBanner &banner, StringRef unit) {
    if (unit == "[module]") {
        banner.level = Level::Module;
    } else if (unit.starts_with('(') && unit.ends_with(')')) {
        banner.level = Level::Scc;
        for (const StringRef name : llvm::split(unit.drop_front().drop_back(), ", "))
            if (name != "...")
                banner.functions.emplace_back(name);
    } else if (unit.starts_with("loop %") && unit.contains(" in function ")) {
        const auto [header, function] = unit.split(' ').second.split(" in function ");
        setLoop(banner, header);
        banner.functions.emplace_back(function);
    } else if (unit.contains("Loop at depth ")) {
        setLoop(banner, unit.split("containing: ").second.split("<header>").first);
    } else if (unit == "<unnamed loop>") {
        banner.level = Level::Loop;
    } else {
        banner.level = Level::Function;
        banner.functions.emplace_back(unit);
    }
}

std::optional<Kind> takeKind(StringRef &text) {
    if (text == "IR Dump At Start" || text.starts_with("IR Dump At Start:"))
        return Kind::Start;
    if (text.consume_front("IR Dump Before "))
        return Kind::Before;
    if (text.consume_front("IR Deleted After "))
        return Kind::Deleted;
    if (text.consume_front("IR Pass "))
        return text.consume_back(" invalidated") ? Kind::Invalidated : Kind::Ignored;
    if (text.consume_front("Dump of IR Before Last Pass ") ||
        text.consume_front("Dump of Module IR Before Last Pass "))
        return text.consume_back(" Started") ? Kind::Crash : Kind::Ignored;
    if (!text.consume_front("IR Dump After "))
        return std::nullopt;
    return text.consume_back(" omitted because no change") ? Kind::Omitted
           : text.consume_back(" filtered out")            ? Kind::Filtered
           : text.consume_back(" (invalidated)")           ? Kind::Invalidated
                                                           : Kind::After;
}

bool runsOtherPasses(StringRef pass) {
    const StringRef name = pass.split('<').first;
    return name.ends_with("PassManager") || name.ends_with("PassAdaptor") ||
           name == "DevirtSCCRepeatedPass" || name == "ModuleInlinerWrapperPass";
}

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

std::optional<DumpBanner> parseBanner(StringRef line) {
    DumpBanner banner{.isCommented = line.starts_with(';') || line.starts_with('#')};
    line = line.ltrim(";# \t");
    if (!line.consume_front("*** ") || !line.contains(" ***"))
        return std::nullopt;
    auto [text, suffix] = line.rsplit(" ***");
    const std::optional<Kind> kind = takeKind(text);
    if (!kind)
        return std::nullopt;
    banner.kind = *kind;
    if (banner.kind == Kind::Start)
        return banner;

    // -print-after-pass-number puts "12-" in front.
    if (StringRef rest = text.drop_while(llvm::isDigit); rest != text && rest.consume_front("-"))
        text = rest;
    banner.argument = takeArgument(text);
    if (banner.argument.empty() && text.contains(" on ")) {
        const std::size_t afterArgument = text.find(") on ");
        const std::size_t on = afterArgument == StringRef::npos ? text.find(" on ") : afterArgument + 1;
        setUnit(banner, text.drop_front(on + 4));
        text = text.take_front(on);
        banner.argument = takeArgument(text);
    }
    banner.pass = text;
    // With -print-module-scope the old pass manager names the unit after the stars.
    if (suffix.consume_front(" (function: ") && suffix.consume_back(")"))
        setUnit(banner, suffix);
    else if (suffix.consume_front(" (loop: ") && suffix.consume_back(")"))
        setLoop(banner, suffix);
    else if (suffix.consume_front(modulePrefix))
        banner.moduleName = suffix;
    if (runsOtherPasses(banner.pass))
        banner.kind = Kind::Ignored;
    return banner;
}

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
