#include "worker/log/dump_reader.h"

#include "worker/log/crash.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace irscope::log {
namespace {

using Form = Dump::Form;
using llvm::StringRef;

/// Of more than this between two dumps, the middle is left out.
constexpr std::size_t mostSaid = std::size_t{1} << 20;
constexpr llvm::StringLiteral dumpOpening = "*** IR Dump ";
constexpr llvm::StringLiteral machineClosing = "# End machine code for function ";

bool isInBody(StringRef line) {
    return line.starts_with("  ") || line.empty() || line.starts_with(';') || labelIn(line);
}

bool definesSomething(StringRef line) {
    return line.drop_front(1 + nameAt(line.drop_front()).size()).starts_with(" = ");
}

/// Register allocation numbers the lines. The numbers say nothing that the order does not.
StringRef withoutSlotIndex(StringRef line) {
    StringRef rest = line.drop_while(llvm::isDigit);
    return rest.consume_front(rest.size() == line.size() ? "\t" : "B\t") ? rest : line;
}

/// Under a diagnostic, compilers quote the source line after its number and a bar.
bool quotesSource(StringRef line) {
    line = line.ltrim();
    const StringRef rest = line.drop_while(llvm::isDigit);
    return rest.size() < line.size() && rest.starts_with(" | ");
}

/// The banners of -print-changed are never comments, and always name their unit.
bool opensDiff(const DumpBanner &banner, StringRef line) {
    return banner.kind == DumpBanner::Kind::After && !banner.isCommented && banner.level &&
           (line.starts_with("*** IR for function ") || line.starts_with('+') || line.starts_with('-'));
}

/// The old pass manager dumps a region as bare blocks. Before LLVM 7 it dumped a loop in the same way.
bool opensBareBlocks(const DumpBanner &banner, StringRef line) {
    const bool isInstruction = line.size() > 2 && line.starts_with("  ") && line[2] != ' ';
    return (banner.kind == DumpBanner::Kind::After || banner.kind == DumpBanner::Kind::Before) &&
           !banner.level && (isInstruction || labelIn(line));
}

bool isLoopPass(StringRef description) {
    return description.contains_insensitive("loop") || description.starts_with("Induction Variable");
}

/// A module ends with the definitions of its metadata, so a torn one lacks some.
bool lacksDefinitions(const Dump &dump) {
    llvm::DenseSet<Tag> defined;
    for (StringRef line : llvm::split(dump.definitions, '\n')) {
        line.consume_front("attributes ");
        if (const std::optional<Tag> tag = takeTag(line))
            defined.insert(*tag);
    }
    bool lacks = false;
    for (const std::string *text : {&dump.code, &dump.namedMetadata, &dump.definitions})
        forEachTag(*text, [&](StringRef, Tag tag) { lacks |= !defined.contains(tag); });
    return lacks;
}

/// Nothing closes a dump of blocks. But each block has a terminator, a loop's dump has every block that the
/// loop branches to, and a region's dump lacks only the exit.
bool lacksBlocks(const Dump &dump) {
    const StringRef text = dump.code;
    llvm::DenseSet<StringRef> labels;
    StringRef last;
    for (const StringRef line : llvm::split(text, '\n')) {
        if (const std::optional<StringRef> label = labelIn(line))
            labels.insert(*label);
        if (!line.empty())
            last = line.ltrim();
    }
    const bool isRegion = dump.form == Form::Region;
    if (isRegion || text.starts_with("; Preheader:") || text.starts_with("; Loop:")) {
        StringRef rest = isRegion ? text : text.split("; Loop:").second.split("; Exit blocks").first;
        if (rest.trim().empty())
            return true;
        const std::size_t most = labels.size() + isRegion;
        while (!(rest = rest.split("label %").second).empty())
            labels.insert(nameAt(rest));
        if (labels.size() > most)
            return true;
    }
    const auto ends = {"br ",     "ret ",        "unreachable", "]",          "to label",
                       "resume ", "indirectbr ", "catchret ",   "cleanupret "};
    return llvm::none_of(ends, [&](const char *word) { return last.starts_with(word); });
}

} // namespace

void DumpReader::reset() {
    if (dump_.form == Form::Module)
        definedModule_ = dump_.definitions.empty() ? "" : dump_.moduleName;
    // The buffers keep their room: most dumps are about as large as the one before.
    for (std::string *text : {&dump_.code, &dump_.settings, &dump_.types, &dump_.namedMetadata,
                              &dump_.definitions, &dump_.otherOutput})
        text->clear();
    dump_.pieces.clear();
    dump_.moduleName = std::exchange(comingName_, {});
    dump_.form = dump_.moduleName.empty() ? Form::None : Form::Module;
    dump_.line = lines_.number();
    dump_.isTruncated = endsInCode_ = false;
    followsTornFunction_ = place_ == ParseState::Function || place_ == ParseState::Machine;
    place_ = coming_ ? ParseState::Outside : ParseState::PastCode;
    dump_.banner = std::exchange(coming_, std::nullopt).value_or(DumpBanner());
}

/// Whether the line proves that two writers shared the log. LLVM prints a dump with many small writes, so the
/// pieces of two dumps alternate.
bool DumpReader::showsMixing(StringRef line) const {
    // The function that a banner interrupted is closed later, in the dump of the other writer.
    if (followsTornFunction_ && place_ != ParseState::Function && place_ != ParseState::Machine &&
        (line == "}" || line.starts_with(machineClosing)))
        return true;
    // A banner starts inside another banner, or inside an instruction, and not in a string.
    const std::size_t at = line.rfind(dumpOpening);
    if (at == StringRef::npos || line.take_front(at).count('"') % 2 != 0)
        return false;
    const StringRef before = line.take_front(at);
    if (const std::size_t first = before.rfind(dumpOpening); first != StringRef::npos)
        return !before.drop_front(first).contains(" ***");
    return place_ == ParseState::Function && before.starts_with("  ") && !before.ltrim(";# \t").empty();
}

/// LLVM numbers the values of a function in rising order, so a lower number comes from another dump.
bool DumpReader::numbersGoBack(StringRef line) {
    std::uint32_t own = 0;
    if (place_ != ParseState::Function || !line.consume_front("  %") || line.consumeInteger(10, own) ||
        !line.starts_with(" = "))
        return false;
    return std::exchange(lastNumber_, own) >= own;
}

/// Whether the line ends this dump with the banner of the next.
bool DumpReader::takeBanner(StringRef line) {
    const std::size_t stars =
        line.starts_with('@') || line.starts_with('!') ? StringRef::npos : line.find("*** ");
    if (stars == StringRef::npos)
        return false;
    // A message that lacks its line end is followed directly by the banner, which may start as a comment.
    StringRef message = line.take_front(stars);
    if (message.ltrim(";# \t").empty())
        message = {};
    else if (!message.consume_back("; "))
        message.consume_back("# ");
    coming_ = parseBanner(line.drop_front(message.size()));
    if (!coming_)
        return false;
    comingName_ = coming_->moduleName;
    if (!message.empty())
        say(message);
    return true;
}

const Dump *DumpReader::next() {
    if (dump_.isLast)
        return nullptr;
    reset();
    while (const std::optional<std::string_view> read = lines_.next()) {
        const StringRef line = *read;
        const bool hasStars = line.contains("***") && !quotesSource(line);
        if (((hasStars || followsTornFunction_) && showsMixing(line)) || numbersGoBack(line)) {
            dump_.form = Form::Mixed;
            dump_.line = lines_.number();
            return &dump_;
        }
        if (place_ == ParseState::Function && line.starts_with("  ")) {
            append(line);
            continue;
        }
        if (hasStars && takeBanner(line))
            break;
        // The start of a banner would pass for a comment in the dump before it, which is whole.
        if (const StringRef words = line.substr(1).ltrim();
            lines_.isCut() && line.starts_with(';') && (words.empty() || words.starts_with('*'))) {
            endsInCode_ = false;
            break;
        }
        const bool awaitsCode = dump_.form == Form::None && dump_.banner.kind != DumpBanner::Kind::Omitted &&
                                dump_.banner.kind != DumpBanner::Kind::Ignored &&
                                place_ == ParseState::Outside;
        if (line.starts_with(moduleOpening) && !awaitsCode) {
            coming_.emplace();
            comingName_ = line.drop_front(moduleOpening.size());
            break;
        }
        if (awaitsCode && opensDiff(dump_.banner, line)) {
            dump_.form = Form::Diff;
            return &dump_;
        }
        if (const bool isCode = takeCode(line); !line.empty()) {
            endsInCode_ = isCode;
            if (!isCode)
                say(line);
        }
    }
    dump_.isLast = !coming_;
    dump_.isTruncated = stopsShort();
    // The message of a crash can start in the middle of the line that was being printed.
    if (const StringRef last = StringRef(dump_.code).rtrim().rsplit('\n').second;
        dump_.isTruncated && isCrashMessage(last))
        dump_.otherOutput.insert(0, last.str() + '\n');
    return &dump_;
}

bool DumpReader::stopsShort() const {
    if (place_ == ParseState::Function || place_ == ParseState::Machine)
        return true;
    if (!dump_.isLast)
        return false;
    // Pasted text often lacks its last line end.
    const bool isCut = lines_.isCut() && endsInCode_;
    if (dump_.form == Form::Loop || dump_.form == Form::Region)
        return isCut || lacksBlocks(dump_);
    if (dump_.form == Form::Module)
        return (isCut &&
                !StringRef(dump_.definitions.empty() ? dump_.code : dump_.definitions).ends_with("}\n")) ||
               dump_.pieces.empty() || (definedModule_ == dump_.moduleName && dump_.definitions.empty()) ||
               lacksDefinitions(dump_);
    const DumpBanner::Kind kind = dump_.banner.kind;
    return dump_.form == Form::None && place_ == ParseState::Outside &&
           (kind == DumpBanner::Kind::After || kind == DumpBanner::Kind::Before ||
            kind == DumpBanner::Kind::Start);
}

bool DumpReader::takeCode(StringRef line) {
    switch (place_) {
    case ParseState::Outside:
        return takeTopLevel(line);
    case ParseState::Machine:
        return takeMachineLine(line);
    case ParseState::PastCode:
        return line.starts_with(';'); // Comments of whoever saved the log.
    case ParseState::Function:
        if (line.starts_with("define ")) // The end of the function before it is missing.
            lastNumber_.reset();
        if (line == "}") {
            append(line);
            close();
            return true;
        }
        break;
    case ParseState::Blocks:
        if (!isInBody(line))
            place_ = ParseState::PastCode;
        break;
    }
    if (isInBody(line))
        append(line);
    return isInBody(line);
}

bool DumpReader::takeMachineLine(StringRef line) {
    line = withoutSlotIndex(line);
    if (line.starts_with(machineClosing)) {
        close();
        return true;
    }
    const auto openings = {"bb.",
                           "%",
                           "Function Live Ins:",
                           "Frame Objects:",
                           "Jump Tables:",
                           "Constant Pool:",
                           "save/restore points",
                           "save point",
                           "restore point"};
    const bool isCode =
        isInBody(line) || llvm::any_of(openings, [&](const char *words) { return line.starts_with(words); });
    if (isCode)
        append(line);
    return isCode;
}

bool DumpReader::takeTopLevel(StringRef line) {
    const auto keep = [line](std::string &text) { text.append(line).push_back('\n'); };
    if (line.empty())
        return true;
    if (StringRef rest = line; rest.consume_front(moduleOpening)) {
        dump_.form = Form::Module;
        dump_.moduleName = rest;
    } else if (line[0] == '!' && definesSomething(line)) {
        keep(llvm::isDigit(line[1]) ? dump_.definitions : dump_.namedMetadata);
    } else if (line[0] == '@' && definesSomething(line)) {
        open(Version::Kind::Global, line);
    } else if ((line[0] == '%' || line[0] == '$') && definesSomething(line)) {
        keep(dump_.types);
    } else if (line.starts_with("attributes #")) {
        keep(dump_.definitions);
    } else if (line.starts_with("declare ") && line.contains('@')) {
        open(Version::Kind::Declaration, line);
    } else if (line.starts_with("define ") && line.contains('@')) {
        open(Version::Kind::Function, line);
    } else if (line.starts_with("source_filename = ") || line.starts_with("module asm ") ||
               line.starts_with("target datalayout = ") || line.starts_with("target triple = ")) {
        keep(dump_.settings);
    } else if (rest.consume_front("# Machine code for function ")) {
        dump_.pieces.push_back({.language = Language::Machine,
                                .name = rest.take_front(rest.rfind(':')).str(),
                                .begin = dump_.code.size()});
        append(line);
        place_ = ParseState::Machine;
    } else if (dump_.form == Form::None && (line == "; Preheader:" || line == "; Loop:")) {
        dump_.form = Form::Loop;
        append(line);
        place_ = ParseState::Blocks;
    } else if (dump_.form == Form::None && dump_.otherOutput.empty() && opensBareBlocks(dump_.banner, line)) {
        dump_.form = isLoopPass(dump_.banner.pass) ? Form::Loop : Form::Region;
        append(line);
        place_ = ParseState::Blocks;
    } else if (line.starts_with("; Function Attrs:")) {
        append(line);
    } else if (line == "Printing <null> Function") {
        place_ = ParseState::PastCode; // The whole dump of the call graph's node for external code.
    } else {
        return line[0] == ';' || line.starts_with(" (loop: ");
    }
    return true;
}

void DumpReader::open(Version::Kind kind, StringRef line) {
    const StringRef name = firstGlobalIn(line);
    // It starts with the comment above it.
    dump_.pieces.push_back({.kind = kind,
                            .name = unquoted(name),
                            .isNamed = !numberOf(name),
                            .begin = dump_.pieces.empty() ? 0 : dump_.pieces.back().end});
    append(line);
    lastNumber_.reset();
    if (kind == Version::Kind::Function)
        place_ = ParseState::Function;
    else
        close();
}

void DumpReader::append(StringRef line) {
    dump_.code.append(line.data(), line.size()).push_back('\n');
}

void DumpReader::close() {
    dump_.pieces.back().end = dump_.code.size();
    if (dump_.form == Form::None)
        dump_.form = Form::Parts;
    place_ = ParseState::Outside;
}

void DumpReader::say(StringRef line) {
    std::string &said = dump_.otherOutput;
    said.append(line).push_back('\n');
    if (said.size() > 2 * mostSaid)
        said.replace(mostSaid / 2, said.size() - mostSaid, "\n[some text is left out]\n");
}

} // namespace irscope::log
