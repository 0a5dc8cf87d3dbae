#include "worker/spirv/locations.h"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <cstring>

namespace irscope::spirv {
namespace {

using enum spv::Op;

struct LocatedOpcode {
    spv::Op opcode{};
    std::size_t word = 0;
    std::uint32_t file = 0; ///< The id of an OpString.
    std::uint32_t line = 0;
};

struct LocatedModule {
    std::unordered_map<std::uint32_t, std::string> strings;
    std::vector<std::vector<LocatedOpcode>> functions;
};

LocatedModule read(const Words &words) {
    constexpr std::size_t firstInstruction = 5;
    LocatedModule module;
    LocatedOpcode current;
    for (std::size_t at = firstInstruction, count = 0; at < words.size(); at += count) {
        count = words[at] >> spv::WordCountShift;
        if (count == 0 || count > words.size() - at)
            return {};
        current.opcode = spv::Op(words[at] & spv::OpCodeMask);
        current.word = at;
        if (current.opcode == OpString && count > 2) {
            const auto *text = reinterpret_cast<const char *>(&words[at + 2]);
            module.strings[words[at + 1]].assign(text, strnlen(text, (count - 2) * sizeof(words[0])));
        } else if (current.opcode == OpLine && count > 2) {
            current.file = words[at + 1];
            current.line = words[at + 2];
        } else if (current.opcode == OpNoLine) {
            current.line = 0;
        } else {
            if (current.opcode == OpFunction)
                module.functions.emplace_back();
            else if (current.opcode == OpLabel)
                current.line = 0;
            if (!module.functions.empty())
                module.functions.back().push_back(current);
        }
    }
    return module;
}

/// Escapes a string as LLVM does.
std::string escaped(const std::string &text) {
    std::string result;
    for (const char c : text)
        result += c == '"' ? "\\22" : c == '\\' ? "\\5C" : c == '\n' ? "\\0A" : std::string(1, c);
    return result;
}

} // namespace

void TwinLocations::match(const Words &module, const Words &twin) {
    byWord_.clear();
    const LocatedModule own = read(module);
    LocatedModule located = read(twin);
    for (std::size_t function = 0; function < std::min(own.functions.size(), located.functions.size());
         ++function) {
        const std::vector<LocatedOpcode> &code = own.functions[function];
        const std::vector<LocatedOpcode> &twins = located.functions[function];
        if (!std::ranges::equal(code, twins, {}, &LocatedOpcode::opcode, &LocatedOpcode::opcode))
            continue;
        for (std::size_t i = 0; i < code.size(); ++i)
            if (twins[i].line != 0)
                byWord_[code[i].word] = locationOf(located.strings[twins[i].file], twins[i].line);
    }
}

AnnotationId TwinLocations::at(std::size_t word) const {
    const auto found = byWord_.find(word);
    return found == byWord_.end() ? AnnotationId::None : found->second;
}

// The nodes have the form of LLVM's, which is how a trace holds locations.
AnnotationId TwinLocations::locationOf(const std::string &file, std::uint32_t line) {
    const AnnotationId scope =
        nodeOf("!DISubprogram(file: ", nodeOf("!DIFile(filename: \"" + escaped(file) + '"'));
    return nodeOf("!DILocation(line: " + std::to_string(line) + ", scope: ", scope);
}

AnnotationId TwinLocations::nodeOf(const std::string &start, AnnotationId operand) {
    const auto [known, isNew] = nodes_.try_emplace({start, operand}, AnnotationId(nodes_.size() + 1));
    if (isNew) {
        LineTemplate text{LineKind::Attributes, start + ')'};
        Annotation node{.number = number(known->second)};
        if (operand != AnnotationId::None) {
            text.placeholders.push_back({std::uint32_t(start.size()), Placeholder::Kind::Annotation});
            node.operands.push_back(number(operand));
        }
        node.lineTemplate = tables_.intern(std::move(text));
        tables_.sink().send(std::move(node));
    }
    return known->second;
}

} // namespace irscope::spirv
