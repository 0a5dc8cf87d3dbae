/// The remarks of a whole run: without duplicates, with their locations in words, and grouped by loop.
#pragma once

#include "model/trace.h"

namespace irscope {

/// Returns the value of the argument with this key; empty if there is none.
[[nodiscard]] std::string_view argumentOf(const Trace &trace, const Remark &remark, std::string_view key);

/// Returns "line 6", or "a.h:6" if the position is in another file than `from`.
[[nodiscard]] std::string describe(const Trace &trace, const SourcePosition &position,
                                   const SourcePosition &from);
/// Returns the message, with the line of each instruction that it names: "... clobbered by store at line 6".
[[nodiscard]] std::string messageWithLines(const Trace &trace, const Remark &remark);

/// Returns true for the trace of a file of remarks, whose functions have no code.
[[nodiscard]] bool hasOnlyRemarks(const Trace &trace);
[[nodiscard]] bool isInSystemHeader(const Trace &trace, const Remark &remark);

struct RunRemark {
    StepIndex step{};
    const Remark *remark = nullptr;
    std::uint32_t count = 1; ///< How often the run made it. `step` is the last that did.
};

/// Lists each remark of a run once. Passes run many times, and say the same about the same place each time.
class DistinctRemarks {
public:
    /// Adds the steps that have not been read yet, up to `last`.
    void extend(const Trace &trace, StepIndex last);
    /// Returns the remarks in the order in which they were first made.
    [[nodiscard]] const std::vector<RunRemark> &all() const { return remarks_; }

private:
    StepIndex read_ = StepIndex::Input;
    std::vector<RunRemark> remarks_;
    std::unordered_map<std::uint64_t, std::size_t> indices_;
};

/// What the loop vectoriser decided for one loop.
struct LoopVerdict {
    StepIndex step{};
    const Remark *remark = nullptr; ///< It has the loop's header and position.
    bool isVectorised = false;
    std::vector<std::string> reasons;
};

[[nodiscard]] std::vector<LoopVerdict> loopVerdictsOf(const Trace &trace, StepIndex last);

} // namespace irscope
