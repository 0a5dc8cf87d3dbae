/// The locals of a function at a step, numbered as a Question and its Explanation number them.
#pragma once

#include "analysis/history/history.h"

namespace irscope {

/// A piece of text. If it stands for a value, that is its target.
struct Span {
    std::string text;
    bool isCode = false;
    History::ValueState target;
};

using Spans = std::vector<Span>;

[[nodiscard]] std::string textOf(const Spans &spans);

class FunctionLocals {
public:
    /// There are none unless the function has a body in LLVM IR after the step.
    FunctionLocals(const Trace &trace, ValueId function, StepIndex step);

    [[nodiscard]] std::uint32_t count() const { return locals_.size(); }
    /// Returns None if the value is not a local.
    [[nodiscard]] LocalIndex indexOf(ValueId value) const;
    /// Finds a local by its name, with or without "%", or an instruction by "BLOCK:INDEX".
    [[nodiscard]] Result<LocalIndex> find(std::string_view name) const;

    /// Returns a local's name, or its whole line if it is an instruction. The line has no debug location.
    [[nodiscard]] Span lineOf(LocalIndex index) const;
    /// Replaces the placeholders of locals in an Explanation's text by their names.
    [[nodiscard]] Spans resolve(std::string_view text) const;

    const Trace &trace;
    const ValueId function;
    const StepIndex step;

private:
    struct Local {
        ValueId id{};
        ValueId block{};
        const Instruction *instruction = nullptr;
    };

    [[nodiscard]] Span nameOf(LocalIndex index, std::string_view sigil) const;

    std::vector<Local> locals_;
    mutable InstructionPrinter printer_;
};

} // namespace irscope
