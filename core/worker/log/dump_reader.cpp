#include "worker/log/dump_reader.h"

#include "protocol/input_detection.h"
#include "worker/log/banner.h"
#include "worker/log/mlir/dump_reader.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace irscope::log {
namespace {

using Form = Dump::Form;
using llvm::StringRef;

constexpr llvm::StringLiteral bannerPrefix = "*** IR Dump ";
constexpr llvm::StringLiteral machineEndPrefix = "# End machine code for function ";

bool isInBody(StringRef line) {
    return line.starts_with("  ") || line.empty() || line.starts_with(';') || labelIn(line);
}

bool definesSomething(StringRef line) {
    return line.drop_front(1 + nameAt(line.drop_front()).size()).starts_with(" = ");
}

/// Removes the slot index that register allocation prints before a line. It only repeats the order.
StringRef withoutSlotIndex(StringRef line) {
    StringRef rest = line.drop_while(llvm::isDigit);
    return rest.consume_front(rest.size() == line.size() ? "\t" : "B\t") ? rest : line;
}

/// Returns true for a source line quoted under a diagnostic, after its line number and a bar.
bool quotesSource(StringRef line) {
    line = line.ltrim();
    const StringRef rest = line.drop_while(llvm::isDigit);
    return rest.size() < line.size() && rest.starts_with(" | ");
}

/// Returns true if `line` starts -print-changed=diff output, whose banners name a unit and are no comments.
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

/// Returns true if a tag is undefined. Definitions come last, so a truncated module lacks some.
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

/// Returns true if a dump of blocks, which has no end marker, is truncated. Each block must have a
/// terminator, a loop's dump must have all branch targets of the loop, and a region's all but the exit.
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
    // The buffers keep their capacity: most dumps are about as large as the previous dump.
    for (std::string *text : {&dump_.code, &dump_.settings, &dump_.types, &dump_.namedMetadata,
                              &dump_.definitions, &dump_.otherOutput})
        text->clear();
    dump_.pieces.clear();
    dump_.moduleName = std::exchange(nextModuleName_, {});
    dump_.form = dump_.moduleName.empty() ? Form::None : Form::Module;
    dump_.line = lines_.number();
    dump_.isPrelude = !std::exchange(hasStarted_, true);
    dump_.isTruncated = endsInCode_ = false;
    followsOpenFunction_ = state_ == ParseState::Function || state_ == ParseState::Machine;
    state_ = nextBanner_ ? ParseState::Outside : ParseState::PastCode;
    dump_.banner = std::exchange(nextBanner_, std::nullopt).value_or(DumpBanner());
}

/// Returns true if the line proves that two writers shared the log. LLVM prints a dump with many small
/// writes, so the pieces of two dumps alternate.
bool DumpReader::showsMixing(StringRef line) const {
    // The function that a banner interrupted is closed later, in the dump of the other writer.
    if (followsOpenFunction_ && state_ != ParseState::Function && state_ != ParseState::Machine &&
        (line == "}" || line.starts_with(machineEndPrefix)))
        return true;
    // A banner starts inside another banner, or inside an instruction, and not in a string.
    const std::size_t at = line.rfind(bannerPrefix);
    if (at == StringRef::npos || line.take_front(at).count('"') % 2 != 0)
        return false;
    const StringRef before = line.take_front(at);
    if (const std::size_t first = before.rfind(bannerPrefix); first != StringRef::npos)
        return !before.drop_front(first).contains(" ***");
    return state_ == ParseState::Function && before.starts_with("  ") && !before.ltrim(";# \t").empty();
}

/// Returns true if a value's number does not increase, which means that the line is from another dump.
bool DumpReader::numbersGoBack(StringRef line) {
    std::uint32_t own = 0;
    if (state_ != ParseState::Function || !line.consume_front("  %") || line.consumeInteger(10, own) ||
        !line.starts_with(" = "))
        return false;
    return std::exchange(lastNumber_, own) >= own;
}

/// Returns true if the line has the banner of the next dump, and stores that banner.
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
    nextBanner_ = parseBanner(line.drop_front(message.size()));
    if (!nextBanner_)
        return false;
    nextModuleName_ = nextBanner_->moduleName;
    if (!message.empty())
        appendOutput(dump_.otherOutput, message);
    return true;
}

const Dump *DumpReader::next() {
    if (dump_.isLast)
        return nullptr;
    reset();
    while (const std::optional<std::string_view> read = lines_.next()) {
        const StringRef line = *read;
        const bool hasStars = line.contains("***") && !quotesSource(line);
        if (((hasStars || followsOpenFunction_) && showsMixing(line)) || numbersGoBack(line)) {
            dump_.form = Form::Mixed;
            dump_.line = lines_.number();
            return &dump_;
        }
        if (state_ == ParseState::Function && line.starts_with("  ")) {
            append(line);
            continue;
        }
        if (hasStars && takeBanner(line))
            break;
        if (mlir::isBanner(line) || (dump_.line == 0 && isSpirvBanner(line))) {
            lines_.unread();
            break;
        }
        // A truncated banner would look like a comment in the previous dump, which is complete.
        if (const StringRef words = line.substr(1).ltrim();
            lines_.isTruncated() && line.starts_with(';') && (words.empty() || words.starts_with('*'))) {
            endsInCode_ = false;
            break;
        }
        const bool awaitsCode = dump_.form == Form::None && dump_.banner.kind != DumpBanner::Kind::Omitted &&
                                dump_.banner.kind != DumpBanner::Kind::Ignored &&
                                state_ == ParseState::Outside;
        if (line.starts_with(modulePrefix) && !awaitsCode) {
            nextBanner_.emplace();
            nextModuleName_ = line.drop_front(modulePrefix.size());
            break;
        }
        if (awaitsCode && opensDiff(dump_.banner, line)) {
            dump_.form = Form::Diff;
            return &dump_;
        }
        if (const bool isCode = takeCode(line); !line.empty()) {
            endsInCode_ = isCode;
            if (!isCode)
                appendOutput(dump_.otherOutput, line);
        }
    }
    dump_.isLast = !nextBanner_;
    dump_.isTruncated = isIncomplete();
    // The message of a crash can start in the middle of the line that was being printed.
    if (const StringRef last = StringRef(dump_.code).rtrim().rsplit('\n').second;
        dump_.isTruncated && isCrashMessage(last))
        dump_.otherOutput.insert(0, last.str() + '\n');
    return &dump_;
}

bool DumpReader::isIncomplete() const {
    if (state_ == ParseState::Function || state_ == ParseState::Machine)
        return true;
    if (!dump_.isLast)
        return false;
    // Pasted text often lacks its last line end.
    const bool isTruncated = lines_.isTruncated() && endsInCode_;
    if (dump_.form == Form::Loop || dump_.form == Form::Region)
        return isTruncated || lacksBlocks(dump_);
    if (dump_.form == Form::Module)
        return (isTruncated &&
                !StringRef(dump_.definitions.empty() ? dump_.code : dump_.definitions).ends_with("}\n")) ||
               dump_.pieces.empty() || (definedModule_ == dump_.moduleName && dump_.definitions.empty()) ||
               lacksDefinitions(dump_);
    const DumpBanner::Kind kind = dump_.banner.kind;
    return dump_.form == Form::None && state_ == ParseState::Outside &&
           (kind == DumpBanner::Kind::After || kind == DumpBanner::Kind::Before ||
            kind == DumpBanner::Kind::Start);
}

bool DumpReader::takeCode(StringRef line) {
    switch (state_) {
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
            state_ = ParseState::PastCode;
        break;
    }
    if (isInBody(line))
        append(line);
    return isInBody(line);
}

bool DumpReader::takeMachineLine(StringRef line) {
    line = withoutSlotIndex(line);
    if (line.starts_with(machineEndPrefix)) {
        close();
        return true;
    }
    const auto headings = {"Function Live Ins:",  "Frame Objects:", "Jump Tables:", "Constant Pool:",
                           "save/restore points", "save point",     "restore point"};
    const bool isCode = isInBody(line) || line.starts_with("bb.") || line.starts_with('%') ||
                        llvm::any_of(headings, [&](const char *words) { return line.starts_with(words); });
    if (isCode)
        append(line);
    return isCode;
}

bool DumpReader::takeTopLevel(StringRef line) {
    const auto keep = [line](std::string &text) { text.append(line).push_back('\n'); };
    if (line.empty())
        return true;
    if (StringRef rest = line; rest.consume_front(modulePrefix)) {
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
        state_ = ParseState::Machine;
    } else if (dump_.form == Form::None && (line == "; Preheader:" || line == "; Loop:")) {
        dump_.form = Form::Loop;
        append(line);
        state_ = ParseState::Blocks;
    } else if (dump_.form == Form::None && dump_.otherOutput.empty() && opensBareBlocks(dump_.banner, line)) {
        dump_.form = isLoopPass(dump_.banner.pass) ? Form::Loop : Form::Region;
        append(line);
        state_ = ParseState::Blocks;
    } else if (line.starts_with("; Function Attrs:")) {
        append(line);
    } else if (line == "Printing <null> Function") {
        state_ = ParseState::PastCode; // The whole dump of the call graph's node for external code.
    } else {
        return line[0] == ';' || line.starts_with(" (loop: ");
    }
    return true;
}

void DumpReader::open(Version::Kind kind, StringRef line) {
    const StringRef name = firstGlobalIn(line);
    // The piece includes the comment above it.
    dump_.pieces.push_back({.kind = kind,
                            .name = unquoted(name),
                            .isNamed = !numberOf(name),
                            .begin = dump_.pieces.empty() ? 0 : dump_.pieces.back().end});
    append(line);
    lastNumber_.reset();
    if (kind == Version::Kind::Function)
        state_ = ParseState::Function;
    else
        close();
}

void DumpReader::append(StringRef line) {
    dump_.code.append(line.data(), line.size()).push_back('\n');
}

void DumpReader::close() {
    dump_.pieces.back().end = dump_.code.size();
    if (dump_.form == Form::None)
        dump_.form = Form::Functions;
    state_ = ParseState::Outside;
}

} // namespace irscope::log
