#include "analysis/history/dialects.h"

#include "model/instruction_printer.h"

#include <algorithm>

namespace irscope {

std::size_t DialectCounts::indexOf(std::string_view dialect) {
    const std::size_t index = std::ranges::find(dialects_, dialect) - dialects_.begin();
    if (index == dialects_.size()) {
        dialects_.emplace_back(dialect);
        counts_.push_back(0);
    }
    return index;
}

void DialectCounts::add(const Trace &trace, const Version *version, int sign) {
    if (!version || version->language != Language::Mlir || version->kind == Version::Kind::Preamble)
        return;
    // An operation that is printed without its dialect, such as `return`, has that of its function.
    std::string_view usual = "builtin";
    const auto count = [&](InstructionIndex index) {
        const LineTemplate &line = trace[trace[index].lineTemplate];
        const std::string_view name = mlirOpcodeIn(line.text);
        if ((line.kind != LineKind::Instruction && line.kind != LineKind::Header) || name.empty())
            return;
        const std::size_t dot = name.find('.');
        const std::string_view dialect = dot == name.npos ? usual : name.substr(0, dot);
        if (line.kind == LineKind::Header)
            usual = dialect;
        const std::size_t own = indexOf(dialect);
        counts_[own] += sign;
    };
    std::ranges::for_each(version->headerLines, count);
    for (const BlockIndex block : version->blocks)
        std::ranges::for_each(trace[block].instructions, count);
}

void DialectCounts::extend(const Trace &trace, StepIndex last) {
    for (; next_ <= last && trace.hasInput(); next_ = next(next_)) {
        bool hasChanged = false;
        for (const ValueId id : trace[next_].changed) {
            if (function_ != ValueId::None && id != function_)
                continue;
            hasChanged = true;
            add(trace, next_ == StepIndex::Input ? nullptr : trace.versionAt(id, previous(next_)), -1);
            add(trace, trace.versionAt(id, next_), 1);
        }
        if (hasChanged && std::ranges::any_of(counts_, [](std::uint32_t count) { return count > 0; }))
            steps_.push_back({next_, counts_});
    }
}

} // namespace irscope
