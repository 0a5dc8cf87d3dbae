/// Puts what is known about a value into words, with links, for the inspector and for the command line.
#pragma once

#include "analysis/explain/function_locals.h"
#include "analysis/history/source_map.h"

namespace irscope {

struct FunctionFate;

struct Fact {
    std::string label;
    std::vector<Spans> lines;
};

using Facts = std::vector<Fact>;

/// Describes LLVM's answer. `other` is the value that the question named for its alias.
[[nodiscard]] Facts factsOf(const Explanation &explanation, const FunctionLocals &locals, LocalIndex other,
                            SourceMap &sources);

/// Describes the remarks of the steps up to `last` on some instructions or blocks of a function, and the
/// vectoriser's verdict on the loops that they head. With `matchesLines`, a loop also counts if it starts on
/// the source line of one of the instructions.
[[nodiscard]] Facts remarkFactsOf(const Trace &trace, const Version &function,
                                  std::span<const ValueId> values, bool matchesLines, StepIndex last,
                                  SourceMap &sources);

[[nodiscard]] Facts factsOf(const Trace &trace, ValueId function, const FunctionFate &fate);

/// Returns a link such as "step 12 (gvn)" to a value at that step.
[[nodiscard]] Span linkToStep(const Trace &trace, const History::ValueState &target);
/// Returns an instruction's text without its metadata as a link, followed by its source line if it has one.
[[nodiscard]] Spans linkToInstruction(const Trace &trace, const History::ValueState &instruction,
                                      SourceMap &sources);

} // namespace irscope
