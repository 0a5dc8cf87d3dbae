/// A binary search for the first failing state in a sequence, where some states may be untestable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace irscope {

enum class TestResult : std::uint8_t { Passes, Fails, CannotTell };

/// Returns "passes", "fails" or "cannot tell".
[[nodiscard]] const char *nameOf(TestResult verdict);

/// Tests both ends, and then bisects. For a range of untestable states (`CannotTell`) it finds both edges by
/// bisection and takes only a few samples inside, so it never tests a long range one state at a time.
class BisectSearch {
public:
    explicit BisectSearch(std::size_t count) : last_(count - 1) {}

    /// Returns the state to test next, or nothing when the search is over.
    [[nodiscard]] std::optional<std::size_t> next() const;
    void record(std::size_t state, TestResult verdict);

    [[nodiscard]] std::optional<std::size_t> lastPassing() const { return passing_; }
    [[nodiscard]] std::optional<std::size_t> firstFailing() const { return failing_; }
    /// Returns the number of tests that remain, assuming that no state is untestable.
    [[nodiscard]] int triesLeft() const;

private:
    std::size_t last_;
    std::map<std::size_t, TestResult> verdicts_;
    std::optional<std::size_t> passing_;
    std::optional<std::size_t> failing_;
    std::size_t wastedSamples_ = 0;
};

} // namespace irscope
