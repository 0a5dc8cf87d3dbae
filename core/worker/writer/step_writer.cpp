#include "worker/writer/step_writer.h"

#include <algorithm>

namespace irscope {

bool StepWriter::countAndCheckSkip(NodeId node, std::string_view unit) {
    bool isSkipped = false;
    for (StepKey &skip : skips_)
        isSkipped |= skip.node == node && skip.unit == unit && skip.occurrence-- == 0;
    return isSkipped;
}

void StepWriter::begin(StepStart start) {
    tables_.sink().send(std::move(start));
    tables_.sink().flush();
    latest_ = next(latest_);
    isInStep_ = true;
    started_ = Clock::now();
}

void StepWriter::end(Clock::duration taken, std::string_view validationError) {
    isInStep_ = false;
    const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(taken).count();
    tables_.sink().forwardOutput();
    tables_.sink().send(record::StepEnd{
        .microseconds = static_cast<std::uint32_t>(std::max<std::int64_t>(microseconds, 0)),
        .validationError = validationError.empty() ? TextId::Empty : tables_.intern(validationError)});
}

} // namespace irscope
