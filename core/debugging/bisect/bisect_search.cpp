#include "debugging/bisect/bisect_search.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace irscope {
namespace {

constexpr std::size_t maxWastedSamples = 16;

/// The range between two states that have been tested.
struct Gap {
    std::size_t from = 0;
    std::size_t width = 0;
};

} // namespace

const char *nameOf(TestResult verdict) {
    return verdict == TestResult::Passes ? "passes" : verdict == TestResult::Fails ? "fails" : "cannot tell";
}

std::optional<std::size_t> BisectSearch::next() const {
    if (!verdicts_.contains(0))
        return 0;
    if (failing_ == 0U)
        return std::nullopt;
    if (!verdicts_.contains(last_))
        return last_;
    if (passing_ == last_ || (!passing_ && !failing_))
        return std::nullopt;

    std::vector<Gap> gaps;
    for (auto at = verdicts_.find(passing_.value_or(0)); at->first < failing_.value_or(last_); ++at)
        gaps.push_back({at->first, std::next(at)->first - at->first});
    Gap widest = gaps.front().width >= gaps.back().width ? gaps.front() : gaps.back();
    if (widest.width == 1 && wastedSamples_ < maxWastedSamples)
        widest = std::ranges::max(gaps, {}, &Gap::width);
    return widest.width == 1 ? std::nullopt : std::optional(widest.from + widest.width / 2);
}

void BisectSearch::record(std::size_t state, TestResult verdict) {
    const auto at = verdicts_.insert_or_assign(state, verdict).first;
    const auto unsure = [this](auto other) {
        return other != verdicts_.end() && other->second == TestResult::CannotTell;
    };
    wastedSamples_ += at != verdicts_.begin() && unsure(std::prev(at)) && unsure(at) && unsure(std::next(at));
    if (verdict == TestResult::Passes)
        passing_ = state;
    else if (verdict == TestResult::Fails)
        failing_ = state;
}

int BisectSearch::triesLeft() const {
    const std::size_t width = failing_.value_or(last_) - passing_.value_or(0);
    return !verdicts_.contains(0) + !verdicts_.contains(last_) +
           (width == 0 ? 0 : static_cast<int>(std::bit_width(width - 1)));
}

} // namespace irscope
