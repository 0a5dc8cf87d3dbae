#include "analysis/history/totals.h"

#include <algorithm>

namespace irscope {

void Totals::extend(const Trace &trace, StepIndex last) {
    const bool isModule = function_ == ValueId::None;
    const auto sizeAt = [&](StepIndex index) -> std::int64_t {
        const Version *version = trace.versionAt(function_, index);
        return isModule ? trace[index].moduleSize : version ? version->size : 0;
    };
    while (counted_ < last) {
        const StepIndex index = counted_ = next(counted_);
        const Step &step = trace[index];
        const bool changed =
            isModule ? step.status() == StepStatus::Changed : std::ranges::count(step.changed, function_) > 0;
        if (!isModule && !changed && std::ranges::count(step.start.functions, function_) == 0)
            continue;
        const auto [row, isNew] = rows_.try_emplace(step.start.pass, passes_.size());
        PassTotal &total = isNew ? passes_.emplace_back(PassTotal{step.start.pass}) : passes_[row->second];
        ++(step.skipped() ? total.skips : total.runs);
        total.changes += changed;
        total.microseconds += step.microseconds;
        if (changed)
            total.growth += sizeAt(index) - sizeAt(previous(index));
        for (const Remark &remark : trace.outputOf(index).remarks)
            total.missed +=
                remark.kind == Remark::Kind::Missed && (isModule || remark.functionId == function_);
    }
}

} // namespace irscope
