#include "worker/log/mlir/dump_reader.h"

#include "protocol/input_detection.h"
#include "worker/log/banner.h"
#include "worker/log/mlir/aliases.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral bannerEnd = " //----- //";

/// Parses text such as `After CSE (cse) ('func.func' operation: @f)`, or `After CSEPass: cse{...}`.
void parseBanner(StringRef text, Dump &dump) {
    const bool isBefore = text.consume_front("Before ");
    text.consume_front("After ");
    if (const auto [rest, unit] = text.split(" ('"); unit.contains("' operation")) {
        text = rest;
        dump.operation = unit.split('\'').first;
        const StringRef symbol = unit.split("operation: @").second;
        dump.symbol = symbol.drop_back(!symbol.empty());
        dump.scope = Dump::Scope::TopLevel;
    }
    StringRef argument;
    if (text.contains(": "))
        std::tie(text, argument) = text.split(": ");
    else if (text.ends_with(')') && text.contains(" ("))
        std::tie(text, argument) = text.drop_back().rsplit(" (");
    dump.kind = isBefore                       ? Dump::Kind::Before
                : text.consume_back(" Failed") ? Dump::Kind::Failed
                                               : Dump::Kind::After;
    argument = argument.take_until([](char c) { return c == '{' || c == ' '; });
    dump.pass = argument.empty() ? text : argument;
    if (dump.pass.empty())
        dump.pass = "[unknown]";
}

bool opensModule(StringRef line) {
    return line.ends_with('{') && (line.starts_with("module ") || line.starts_with("\"builtin.module\"("));
}

void append(std::string &text, StringRef line) {
    text.append(line.data(), line.size()).push_back('\n');
}

/// Removes the definitions of aliases from the end of the output, and returns them.
std::string takeLastAliases(std::string &output) {
    std::size_t begin = output.size();
    while (begin > 1) {
        const std::size_t above = output.rfind('\n', begin - 2) + 1;
        if (definedAlias(StringRef(output).drop_front(above)).empty())
            break;
        begin = above;
    }
    std::string aliases = output.substr(begin);
    output.resize(begin);
    return aliases;
}

/// Returns true if the code ends inside angle brackets. An unknown dialect's attribute can go on at column 0.
bool endsInAttribute(StringRef code) {
    constexpr std::size_t longest = 4096;
    code = code.take_back(longest);
    if (const std::size_t row = code.rfind("\n  "); row != StringRef::npos)
        code = code.drop_front(row);
    return code.count('<') + code.count("->") > code.count('>');
}

/// Locations are defined below the code, so a dump can be cut short after its last brace.
bool lacksLocations(const Dump &dump) {
    llvm::StringSet<> defined;
    for (const std::string *text : {&dump.aliases, &dump.trailer})
        for (const StringRef line : llvm::split(*text, '\n'))
            defined.insert(definedAlias(line));
    for (StringRef rest = dump.code; !(rest = rest.split(" loc(#loc").second).empty();)
        if (!defined.contains(("#loc" + rest.take_while(llvm::isDigit)).str()))
            return true;
    return false;
}

} // namespace

bool isBanner(StringRef line) {
    if (!line.ends_with(bannerEnd))
        return false;
    const StringRef text = line.split(mlirBanner).second;
    return text.starts_with("Before ") || text.starts_with("After ");
}

bool hasTopLevelMarks(const Input &log) {
    LineReader lines(log);
    int blanks = 0;
    while (const std::optional<std::string_view> line = lines.next()) {
        blanks = line->empty() ? blanks + 1 : 0;
        if (blanks > 1)
            return true;
    }
    return false;
}

bool DumpReader::findStart() {
    while (const std::optional<std::string_view> read = lines_.next()) {
        const StringRef line = *read;
        dump_.line = lines_.number();
        if (isBanner(line)) {
            // A message that lacks its line end is followed directly by the banner.
            const auto [message, banner] = line.drop_back(bannerEnd.size()).split(mlirBanner);
            if (!message.empty())
                appendOutput(dump_.output, message);
            parseBanner(banner, dump_);
            return true;
        }
        // A diagnostic quotes code too.
        if (isLog_ && opensModule(line) && !StringRef(dump_.output).ends_with(":\n")) {
            lines_.unread();
            dump_.aliases = takeLastAliases(dump_.output);
            dump_.scope = Dump::Scope::TopLevel;
            return true;
        }
        if (isLog_ && (line.starts_with(modulePrefix) || log::parseBanner(line))) {
            lines_.unread();
            break;
        }
        if (!line.empty())
            appendOutput(dump_.output, line);
    }
    return false;
}

void DumpReader::readCode() {
    dump_.isTruncated = true;
    while (const std::optional<std::string_view> read = lines_.next()) {
        const StringRef line = *read;
        const bool isInside = line.empty() || StringRef(" ^}])").contains(line[0]);
        if (isBanner(line) ||
            (!dump_.code.empty() && !isInside && !line.ends_with('{') && !endsInAttribute(dump_.code))) {
            lines_.unread();
            return;
        }
        if (dump_.code.empty() && (line.empty() || !definedAlias(line).empty())) {
            if (!line.empty())
                append(dump_.aliases, line);
            continue;
        }
        const bool isFirst = dump_.code.empty();
        if (isFirst && (isInside || line.starts_with("//") || line.contains(": error: "))) {
            lines_.unread();
            return;
        }
        append(dump_.code, line);
        // Some operations are printed with a space at their end. More spaces are a terminal's padding.
        if (lines_.trailingSpaces() == 1 && !line.empty() && !line.ends_with('{'))
            dump_.code.insert(dump_.code.size() - 1, " ");
        if ((isFirst || line.starts_with('}')) && !line.ends_with('{')) {
            dump_.isTruncated = isFirst && lines_.isTruncated();
            return;
        }
    }
}

void DumpReader::readTrailer() {
    int blanks = 0;
    bool isInResources = false;
    // A pass that hangs prints nothing more, and the dump before it names its step.
    while (blanks == 0 || !lines_.isIdle()) {
        const std::optional<std::string_view> read = lines_.next();
        if (!read) {
            dump_.isTruncated |= isInResources || (blanks == 0 && lacksLocations(dump_)) ||
                                 (lines_.isTruncated() && !dump_.trailer.empty() &&
                                  !dump_.trailer.ends_with(")\n") && !dump_.trailer.ends_with("#-}\n"));
            break;
        }
        const StringRef line = *read;
        if (line.empty() && !isInResources) {
            ++blanks;
        } else if (line == "{-#" || (isInResources && !isBanner(line)) ||
                   (blanks == 0 && !definedAlias(line).empty())) {
            dump_.trailer.append(std::exchange(blanks, 0), '\n');
            append(dump_.trailer, line);
            isInResources = line == "{-#" || (isInResources && line != "#-}");
        } else {
            lines_.unread();
            break;
        }
    }
    if (blanks > 1 || !dump_.aliases.empty() || !dump_.trailer.empty())
        dump_.scope = Dump::Scope::TopLevel;
    else if (blanks == 1 && dump_.scope == Dump::Scope::Unknown && marksTopLevel)
        dump_.scope = Dump::Scope::Nested;
}

const Dump *DumpReader::next() {
    dump_.output.clear();
    while (true) {
        // The buffer keeps its capacity: most dumps are about as large as the one before.
        dump_.code.clear();
        dump_ = {.output = std::move(dump_.output), .code = std::move(dump_.code)};
        if (!findStart())
            return nullptr;
        readCode();
        if (!dump_.isTruncated)
            readTrailer();
        if (dump_.kind != Dump::Kind::Unannounced || !dump_.isTruncated)
            return &dump_;
        appendOutput(dump_.output, StringRef(dump_.aliases + dump_.code).rtrim());
    }
}

std::string firstErrorIn(StringRef output) {
    for (const StringRef line : llvm::split(output, '\n'))
        if (const auto [place, message] = line.split("error: "); !message.empty())
            return message.str() +
                   (place.empty() || place.starts_with("<unknown>") ? "" : "\nat " + place.rtrim(": ").str());
    return "it gave no reason";
}

Dump dumpOf(const std::string &module) {
    const Input input{.bytes = std::string(mlirBanner) + "After all" + bannerEnd.str() + '\n' + module};
    LineReader lines(input);
    DumpReader reader(lines, false);
    Dump dump = *reader.next();
    dump.kind = Dump::Kind::Unannounced;
    dump.scope = Dump::Scope::TopLevel;
    return dump;
}

} // namespace irscope::log::mlir
