#include "analysis/explain/function_locals.h"

#include "base/suggestion.h"
#include "base/text.h"

#include <charconv>

namespace irscope {

std::string textOf(const Spans &spans) {
    std::string text;
    for (const Span &span : spans)
        text += span.text;
    return text;
}

FunctionLocals::FunctionLocals(const Trace &trace, ValueId function, StepIndex step)
    : trace(trace), function(function), step(step), printer_(trace) {
    const Version *version = trace.versionAt(function, step);
    if (!version || version->language != Language::Llvm)
        return;
    printer_.setVersion(*version, step);
    for (const Argument &argument : version->arguments)
        locals_.push_back({argument.id});
    for (const BlockIndex index : version->blocks) {
        const Block &block = trace[index];
        locals_.push_back({block.id, block.id});
        for (const InstructionIndex member : block.instructions)
            if (trace[trace[member].lineTemplate].kind == LineKind::Instruction)
                locals_.push_back({trace[member].id, block.id, &trace[member]});
    }
}

LocalIndex FunctionLocals::indexOf(ValueId value) const {
    const auto found = std::ranges::find(locals_, value, &Local::id);
    return found == locals_.end() ? LocalIndex::None : static_cast<LocalIndex>(found - locals_.begin());
}

Result<LocalIndex> FunctionLocals::find(std::string_view name) const {
    name.remove_prefix(name.starts_with('%') ? 1 : 0);
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
        name = name.substr(1, name.size() - 2);
    std::vector<std::string> names;
    names.reserve(locals_.size());
    for (const Local &local : locals_)
        names.push_back(printer_.nameOf(local.id));
    const auto indexNamed = [&](std::string_view wanted) -> std::size_t {
        return wanted.empty() ? names.size() : std::ranges::find(names, wanted) - names.begin();
    };
    if (const std::size_t index = indexNamed(name); index < names.size())
        return static_cast<LocalIndex>(index);

    const std::string where = trace.nameAt(function, step) + " after step " + std::to_string(number(step));
    const std::size_t colon = name.rfind(':');
    const std::string_view digits = colon == name.npos ? "" : name.substr(colon + 1);
    if (digits.empty() || !isAllDigits(digits))
        return Failure{"there is no value named '" + std::string(name) + "' in " + where + '.' +
                       suggestion(std::string(name), names)};
    const std::size_t block = indexNamed(name.substr(0, colon));
    if (block == names.size() || locals_[block].block != locals_[block].id)
        return Failure{"there is no block named '" + std::string(name.substr(0, colon)) + "' in " + where};
    const auto size = std::size_t(std::ranges::count(locals_, locals_[block].id, &Local::block) - 1);
    std::size_t position = size;
    std::from_chars(digits.begin(), digits.end(), position);
    if (position >= size)
        return Failure{"there is no instruction " + std::string(name) + " in " + where +
                       ": that block's last is " + std::to_string(size - 1)};
    return static_cast<LocalIndex>(block + 1 + position);
}

Span FunctionLocals::nameOf(LocalIndex index, std::string_view sigil) const {
    if (number(index) >= locals_.size())
        return {"<badref>", true};
    const Local &local = locals_[number(index)];
    Line line;
    printer_.addReference(line, Placeholder::Kind::Local, number(local.id), sigil);
    return {std::move(line.text), true, {function, local.block, local.id, step}};
}

Span FunctionLocals::lineOf(LocalIndex index) const {
    Span span = nameOf(index, "%");
    if (number(index) < locals_.size() && locals_[number(index)].instruction) {
        Instruction bare = *locals_[number(index)].instruction;
        bare.location = AnnotationId::None;
        span.text = flattened(printer_.print(bare));
    }
    return span;
}

Spans FunctionLocals::resolve(std::string_view text) const {
    Spans spans;
    for (std::size_t at = 0; (at = text.find(Explanation::localPrefix)) != text.npos;) {
        const bool hasSigil = at > 0 && text[at - 1] == '%';
        std::uint32_t index = UINT32_MAX;
        const char *end =
            std::from_chars(text.data() + at + Explanation::localPrefix.size(), text.end(), index).ptr;
        spans.push_back({std::string(text.substr(0, at - hasSigil)), true});
        spans.push_back(nameOf(LocalIndex{index}, hasSigil ? "%" : ""));
        text = {end, text.end()};
    }
    spans.push_back({std::string(text), true});
    return spans;
}

} // namespace irscope
