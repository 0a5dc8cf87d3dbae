#include "engine/log/dumps.h"

#include "engine/log/crash.h"
#include "engine/log/tokens.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace irscope::log {
namespace {

using Form = Dump::Form;
using llvm::StringRef;

/// Of more than this between two dumps, the middle is left out.
constexpr std::size_t mostSaid = std::size_t{1} << 20;
constexpr llvm::StringLiteral moduleOpening = "; ModuleID = ";

bool isLabel(StringRef line) {
    StringRef rest = line.drop_front(nameAt(line).size());
    return rest != line && rest.consume_front(":") && (rest.ltrim().empty() || rest.ltrim().starts_with(';'));
}

bool isInBody(StringRef line) {
    return line.starts_with("  ") || line.empty() || line.starts_with(';') || isLabel(line);
}

bool definesSomething(StringRef line) {
    return line.drop_front(1 + nameAt(line.drop_front()).size()).starts_with(" = ");
}

/// Register allocation numbers the lines. The numbers say nothing that the order does not.
StringRef withoutSlotIndex(StringRef line) {
    StringRef rest = line.drop_while(llvm::isDigit);
    return rest.consume_front(rest.size() == line.size() ? "\t" : "B\t") ? rest : line;
}

bool opensDiff(StringRef line) {
    return line.starts_with("*** IR for function ") || line.starts_with("\x1b[31m-") ||
           line.starts_with("\x1b[32m+") || line.starts_with("+  ") || line.starts_with("-  ");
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

/// Nothing closes a loop's dump, but it has every block that the loop branches to, each with its terminator.
bool lacksBlocks(StringRef text) {
    llvm::DenseSet<StringRef> labels;
    StringRef last;
    for (const StringRef line : llvm::split(text, '\n')) {
        if (isLabel(line))
            labels.insert(nameAt(line));
        if (!line.empty())
            last = line.ltrim();
    }
    StringRef loop = text.split("; Loop:").second.split("; Exit blocks").first;
    if (loop.trim().empty())
        return true;
    while (!(loop = loop.split("label %").second).empty())
        if (!labels.contains(nameAt(loop)))
            return true;
    const auto ends = {"br ",     "ret ",        "unreachable", "]",          "to label",
                       "resume ", "indirectbr ", "catchret ",   "cleanupret "};
    return llvm::none_of(ends, [&](const char *word) { return last.starts_with(word); });
}

} // namespace

void Dumps::reset() {
    if (dump_.form == Form::Module)
        definedModule_ = dump_.definitions.empty() ? "" : dump_.moduleName;
    // The buffers keep their room: most dumps are about as large as the one before.
    for (std::string *text :
         {&dump_.code, &dump_.settings, &dump_.types, &dump_.namedMetadata, &dump_.definitions, &dump_.said})
        text->clear();
    dump_.pieces.clear();
    dump_.moduleName = std::exchange(comingName_, {});
    dump_.form = dump_.moduleName.empty() ? Form::None : Form::Module;
    dump_.line = lines_.number();
    dump_.isTorn = endsInCode_ = false;
    place_ = coming_ ? Place::Outside : Place::PastCode;
    dump_.banner = std::exchange(coming_, std::nullopt).value_or(Banner());
}

const Dump *Dumps::next() {
    if (dump_.isLast)
        return nullptr;
    reset();
    while (const std::optional<std::string_view> read = lines_.next()) {
        const StringRef line = *read;
        if (place_ == Place::Function && line.starts_with("  ")) {
            append(line);
            continue;
        }
        // A message that lacks its line end has the banner on its heels.
        const std::size_t stars =
            line.starts_with('@') || line.starts_with('!') ? StringRef::npos : line.find("*** ");
        if (stars != StringRef::npos) {
            const bool isAlone = line.take_front(stars).ltrim(";# \t").empty();
            coming_ = parseBanner(isAlone ? line : line.drop_front(stars));
            if (coming_) {
                if (!isAlone)
                    say(line.take_front(stars));
                break;
            }
        }
        // The start of a banner would pass for a comment in the dump before it, which is whole.
        if (const StringRef words = line.drop_front().ltrim();
            lines_.isCut() && line.starts_with(';') && (words.empty() || words.starts_with('*'))) {
            endsInCode_ = false;
            break;
        }
        const bool awaitsCode = dump_.form == Form::None && dump_.banner.kind != Banner::Kind::Omitted &&
                                dump_.banner.kind != Banner::Kind::Ignored && place_ == Place::Outside;
        if (line.starts_with(moduleOpening) && !awaitsCode) {
            coming_.emplace();
            comingName_ = line.drop_front(moduleOpening.size());
            break;
        }
        if (awaitsCode && dump_.banner.kind == Banner::Kind::After && opensDiff(line)) {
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
    dump_.isTorn = stopsShort();
    // The message of a crash can start in the middle of the line that was being printed.
    if (const StringRef last = StringRef(dump_.code).rtrim().rsplit('\n').second;
        dump_.isTorn && tellsOfCrash(last))
        dump_.said.insert(0, last.str() + '\n');
    return &dump_;
}

bool Dumps::stopsShort() const {
    if (place_ == Place::Function || place_ == Place::Machine)
        return true;
    if (!dump_.isLast)
        return false;
    // Pasted text often lacks its last line end.
    const bool isCut = lines_.isCut() && endsInCode_;
    if (dump_.form == Form::Loop)
        return isCut || lacksBlocks(dump_.code);
    if (dump_.form == Form::Module)
        return (isCut &&
                !StringRef(dump_.definitions.empty() ? dump_.code : dump_.definitions).ends_with("}\n")) ||
               dump_.pieces.empty() || (definedModule_ == dump_.moduleName && dump_.definitions.empty()) ||
               lacksDefinitions(dump_);
    const Banner::Kind kind = dump_.banner.kind;
    return dump_.form == Form::None &&
           (kind == Banner::Kind::After || kind == Banner::Kind::Before || kind == Banner::Kind::Start);
}

bool Dumps::takeCode(StringRef line) {
    switch (place_) {
    case Place::Outside:
        return takeTopLevel(line);
    case Place::Machine:
        return takeMachineLine(line);
    case Place::PastCode:
        return line.starts_with(';'); // Comments of whoever saved the log.
    case Place::Function:
        if (line == "}") {
            append(line);
            close();
            return true;
        }
        break;
    case Place::Loop:
        if (!isInBody(line))
            place_ = Place::PastCode;
        break;
    }
    if (isInBody(line))
        append(line);
    return isInBody(line);
}

bool Dumps::takeMachineLine(StringRef line) {
    line = withoutSlotIndex(line);
    if (line.starts_with("# End machine code for function ")) {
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

bool Dumps::takeTopLevel(StringRef line) {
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
        place_ = Place::Machine;
    } else if (dump_.form == Form::None && (line == "; Preheader:" || line == "; Loop:")) {
        dump_.form = Form::Loop;
        append(line);
        place_ = Place::Loop;
    } else if (line.starts_with("; Function Attrs:")) {
        append(line);
    } else {
        return line[0] == ';' || line.starts_with(" (loop: ") || line == "Printing <null> Function";
    }
    return true;
}

void Dumps::open(Version::Kind kind, StringRef line) {
    const StringRef name = firstGlobalIn(line);
    // It starts with the comment above it.
    dump_.pieces.push_back({.kind = kind,
                            .name = unquoted(name),
                            .isNamed = !numberOf(name),
                            .begin = dump_.pieces.empty() ? 0 : dump_.pieces.back().end});
    append(line);
    if (kind == Version::Kind::Function)
        place_ = Place::Function;
    else
        close();
}

void Dumps::append(StringRef line) {
    dump_.code.append(line.data(), line.size()).push_back('\n');
}

void Dumps::close() {
    dump_.pieces.back().end = dump_.code.size();
    if (dump_.form == Form::None)
        dump_.form = Form::Parts;
    place_ = Place::Outside;
}

void Dumps::say(StringRef line) {
    std::string &said = dump_.said;
    while (!line.empty()) {
        const auto [text, coloured] = line.split("\x1b[");
        said += text;
        line = coloured.drop_until(llvm::isAlpha).substr(1);
    }
    said += '\n';
    if (said.size() > 2 * mostSaid)
        said.replace(mostSaid / 2, said.size() - mostSaid, "\n[some text is left out]\n");
}

} // namespace irscope::log
