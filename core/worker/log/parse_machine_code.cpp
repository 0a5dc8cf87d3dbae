#include "worker/log/parsed_function.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

using llvm::StringRef;

StringRef blockNameAt(StringRef text) {
    return text.starts_with("bb.") ? text.take_front(3 + text.drop_front(3).take_while(llvm::isDigit).size())
                                   : StringRef();
}

LineKind kindOf(StringRef line) {
    line = line.ltrim();
    if (line.starts_with(';') || line.starts_with("successors:") || line.starts_with("liveins:") ||
        line == "}")
        return LineKind::Comment;
    return line.starts_with("DBG_") ? LineKind::Debug : LineKind::Instruction;
}

/// Returns the opcode. Flags and registers come before it, and none of them starts with a capital.
StringRef opcodeOf(StringRef line) {
    if (kindOf(line) == LineKind::Comment)
        return line.split(':').first;
    for (const StringRef word : llvm::split(line, ' '))
        if (llvm::any_of(word, llvm::isUpper) && llvm::isAlpha(word[0]))
            return word;
    return {};
}

} // namespace

ParsedFunction parseMachineCode(StringRef text, Tables &tables) {
    ParsedFunction parsed{{.language = Language::Machine}};
    const auto define = [&](StringRef name) {
        parsed.locals.push_back({name, false, !name.empty()});
        return ValueId(parsed.locals.size() - 1);
    };
    llvm::DenseMap<StringRef, ValueId> blocks;
    for (const StringRef line : llvm::split(text, '\n'))
        if (const StringRef name = blockNameAt(line); !name.empty())
            blocks.try_emplace(name, define(name));

    FunctionRows &body = parsed.body;
    llvm::DenseMap<StringRef, ValueId> unopened = blocks;
    for (const StringRef line : llvm::split(text, '\n')) {
        if (line.trim().empty())
            continue;
        if (const StringRef name = blockNameAt(line); !name.empty() && unopened.erase(name)) {
            const LineTemplate tmpl{
                LineKind::Label, line.drop_front(name.size()).str(), {{0, Placeholder::Kind::Result}}};
            body.blocks.push_back({.isEntry = body.blocks.empty()});
            body.blocks.back().rows.push_back(
                {LineKind::Label, blocks[name], tables.intern(name), {}, tables.intern(tmpl)});
            continue;
        }
        // Blocks have no names before the end of the header, so its jump tables stay plain text.
        if (body.blocks.empty()) {
            const LineKind kind = body.head.empty() ? LineKind::Header : LineKind::Comment;
            const TemplateId tmpl = tables.intern(LineTemplate{kind, line.str()});
            body.head.push_back({kind, define({}), {}, {}, tmpl, hashOf(line.split(':').first)});
            continue;
        }
        RowBlock &block = body.blocks.back();
        Row row{.kind = kindOf(line), .id = define({}), .opcode = hashOf(opcodeOf(line))};
        block.callsOutlined |= line.contains(outlinedPrefix);
        LineTemplate tmpl{row.kind};
        // The successors are listed twice, first with fractions of 2^31 and then with percentages.
        const std::size_t edgesEnd = line.starts_with("  successors:") ? line.find(';') : 0;
        std::size_t done = 0;
        for (std::size_t at = 0; (at = line.find("%bb.", at)) != StringRef::npos; ++at) {
            const StringRef name = blockNameAt(line.drop_front(at + 1));
            const auto target = blocks.find(name);
            if (target == blocks.end())
                continue;
            tmpl.text += line.slice(done, at);
            tmpl.placeholders.push_back({std::uint32_t(tmpl.text.size()), Placeholder::Kind::Local,
                                         std::uint32_t(row.operands.size())});
            row.operands.push_back({Placeholder::Kind::Local, number(target->second)});
            done = at + 1 + name.size();
            StringRef rest = line.drop_front(done);
            std::uint32_t share = 0;
            const bool isKnown =
                rest.consume_front("(0x") && !rest.consumeInteger(16, share) && share <= 1U << 31;
            if (at < edgesEnd)
                block.edges.push_back(
                    {.target = target->second, .probability = isKnown ? float(share) / 0x1p31F : -1});
        }
        tmpl.text += line.drop_front(done);
        row.templateId = tables.intern(std::move(tmpl));
        block.rows.push_back(std::move(row));
    }
    return parsed;
}

} // namespace irscope::log
