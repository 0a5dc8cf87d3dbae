#include "analysis/history/source_map.h"

#include "analysis/history/spirv_origins.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace irscope {
namespace {

/// Guards against a cycle of `inlinedAt` links, which only invalid metadata has.
constexpr std::size_t maxInlineDepth = 1000;

std::uint32_t leadingNumber(std::string_view text) {
    std::uint32_t value = 0;
    std::from_chars(text.begin(), text.end(), value);
    return value;
}

/// Returns each "file":line:column in a location of MLIR. In a call site, the callee comes first.
std::vector<std::tuple<std::string, std::uint32_t, std::uint32_t>> positionsIn(std::string_view location) {
    std::vector<std::tuple<std::string, std::uint32_t, std::uint32_t>> positions;
    for (Lexer lexer(location); lexer.next();)
        if (std::string_view rest = lexer.rest(); lexer.first() == '"' && takeThrough(rest, ':').empty())
            if (const std::uint32_t line = leadingNumber(takeThrough(rest, ':')); line != 0)
                positions.emplace_back(unquoted(lexer.lexeme()), line, leadingNumber(rest));
    return positions;
}

/// Parses the fields of a debug-info metadata node from its text.
class DebugNode {
public:
    DebugNode(const Trace &trace, AnnotationId id)
        : annotation_(trace[id]),
          text_(id == AnnotationId::None ? std::string_view() : trace[annotation_.lineTemplate].text) {
        if (id != AnnotationId::None)
            placeholders_ = trace[annotation_.lineTemplate].placeholders;
    }

    [[nodiscard]] std::uint32_t integer(std::string_view field) const {
        return leadingNumber(text_.substr(offsetOf(field)));
    }

    [[nodiscard]] AnnotationId node(std::string_view field) const {
        const auto placeholder = std::ranges::find(placeholders_, offsetOf(field), &Placeholder::offset);
        return placeholder == placeholders_.end() || placeholder->kind != Placeholder::Kind::Annotation
                   ? AnnotationId::None
                   : AnnotationId{annotation_.operands.at(placeholder->operand)};
    }

    [[nodiscard]] std::string string(std::string_view field) const {
        return unquoted(nameAt(text_.substr(offsetOf(field))));
    }

private:
    /// Returns the offset of the field's value, or the end of the text if the field is missing.
    [[nodiscard]] std::size_t offsetOf(std::string_view field) const {
        for (Lexer lexer(text_); lexer.next();)
            if (lexer.lexeme() == field && lexer.rest().starts_with(": "))
                return lexer.offset() + field.size() + 2;
        return text_.size();
    }

    const Annotation &annotation_;
    std::string_view text_;
    std::span<const Placeholder> placeholders_;
};

} // namespace

bool includes(std::span<const SourceLocation> locations, SourceLine line) {
    return std::ranges::any_of(locations, [&](const SourceLocation &location) {
        return SourceLine{location.file, location.line} == line;
    });
}

std::size_t SourceMap::indexOf(SourceFile file) {
    // clang can name one file in two ways, with more or less of its path in the directory.
    const auto pathOf = [](const SourceFile &one) {
        return (std::filesystem::path(one.directory) / one.name).lexically_normal();
    };
    const auto [known, isNew] = filesByName_.try_emplace(file.directory + '\0' + file.name);
    if (!isNew)
        return known->second;
    const std::size_t index = known->second =
        std::ranges::find(files_, pathOf(file), pathOf) - files_.begin();
    if (index == files_.size())
        files_.push_back(std::move(file));
    return index;
}

std::span<const SourceLocation> SourceMap::locationsOf(AnnotationId location) {
    const auto [entry, isNew] = locations_.try_emplace(location);
    std::vector<SourceLocation> &locations = entry->second;
    if (isNew && trace_[location].isMlir) {
        for (const auto &[file, line, column] : positionsIn(trace_[trace_[location].lineTemplate].text))
            locations.push_back({indexOf({file}), line, column});
        return locations;
    }
    for (std::size_t depth = 0; isNew && location != AnnotationId::None && depth < maxInlineDepth; ++depth) {
        const DebugNode node(trace_, location);
        // Line 0 marks code merged from several lines. Its `inlinedAt` call sites are still valid.
        if (const std::uint32_t line = node.integer("line"); line != 0) {
            const auto [file, isNewScope] = filesOfScopes_.try_emplace(node.node("scope"));
            if (isNewScope) {
                const DebugNode described(trace_, DebugNode(trace_, file->first).node("file"));
                file->second = indexOf({described.string("filename"), described.string("directory"),
                                        described.string("source")});
            }
            locations.push_back({file->second, line, node.integer("column")});
        }
        location = node.node("inlinedAt");
    }
    return locations;
}

AnnotationId SourceMap::firstLocationOf(ValueId instruction, ValueId function) {
    FirstLocations &first = firstLocations_[function];
    const std::span<const Trace::Change> history = trace_.history(function);
    for (; first.versionsRead < history.size(); ++first.versionsRead) {
        const Version *version = history[first.versionsRead].version;
        const Version *old = first.versionsRead == 0 ? nullptr : history[first.versionsRead - 1].version;
        if (old && version && old->language == Language::Llvm && version->language == Language::Spirv)
            for (const auto &[made, origin] : originsOf(trace_, *version, *old))
                if (const auto known = first.byInstruction.find(origin); known != first.byInstruction.end())
                    first.byInstruction.emplace(made, AnnotationId(known->second));
        for (const BlockIndex block : version ? std::span(version->blocks) : std::span<const BlockIndex>())
            if (first.blocksRead.insert(block).second)
                for (const InstructionIndex index : trace_[block].instructions)
                    if (trace_[index].location != AnnotationId::None)
                        first.byInstruction.try_emplace(trace_[index].id, trace_[index].location);
    }
    const auto found = first.byInstruction.find(instruction);
    return found == first.byInstruction.end() ? AnnotationId::None : found->second;
}

std::vector<SourceMap::LocatedInstruction> SourceMap::locate(const Version &version, BlockIndex blockIndex) {
    std::vector<LocatedInstruction> located;
    const Block &block = trace_[blockIndex];
    for (const InstructionIndex index : block.instructions) {
        const Instruction &instruction = trace_[index];
        if (trace_[instruction.lineTemplate].kind != LineKind::Instruction)
            continue;
        std::span<const SourceLocation> locations = locationsOf(instruction.location);
        if (locations.empty())
            locations = locationsOf(firstLocationOf(instruction.id, version.id));
        if (!locations.empty())
            located.push_back({instruction.id, block.id, locations, index});
    }
    return located;
}

std::vector<SourceMap::LocatedInstruction> SourceMap::locate(const Version &version) {
    std::vector<LocatedInstruction> located;
    for (const BlockIndex block : version.blocks)
        std::ranges::copy(locate(version, block), std::back_inserter(located));
    return located;
}

} // namespace irscope
