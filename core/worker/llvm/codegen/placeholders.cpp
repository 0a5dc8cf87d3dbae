#include "worker/llvm/codegen/placeholders.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope {

llvm::StringRef leadingName(llvm::StringRef text) {
    const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; };
    const bool hasSigil = text.starts_with('%') || text.starts_with('@') || text.starts_with('!');
    return text.take_front(text.find_if_not(isInName, hasSigil));
}

Instruction lineWithPlaceholders(LineKind kind, llvm::StringRef text, Tables &tables,
                                 llvm::function_ref<NameReference(llvm::StringRef)> find) {
    Instruction line;
    LineTemplate result{kind};
    result.text.reserve(text.size());
    for (bool inQuotes = false; !text.empty();) {
        const NameReference name = inQuotes || text.front() == ' ' ? NameReference() : find(text);
        if (name.length != 0) {
            result.placeholders.push_back(
                {std::uint32_t(result.text.size()), name.kind, std::uint32_t(line.operands.size())});
            if (name.kind != Placeholder::Kind::Result)
                line.operands.push_back(name.id);
            text = text.substr(name.length);
            continue;
        }
        inQuotes ^= text.front() == '"';
        const std::size_t length = std::max<std::size_t>(leadingName(text).size(), 1);
        result.text += text.take_front(length);
        text = text.substr(length);
    }
    line.lineTemplate = tables.intern(std::move(result));
    return line;
}

} // namespace irscope
