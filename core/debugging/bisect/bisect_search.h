/// Chooses which of a row of states to test next, in search of the first that fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace irscope {

enum class TestResult : std::uint8_t { Passes, Fails, CannotTell };

/// "passes", "fails" or "cannot tell".
[[nodiscard]] const char *nameOf(TestResult verdict);

/// Tests both ends, and then halves. Around states that cannot be told it finds both edges, again by halving,
/// and takes only a few samples between them, so that a long stretch of those is never walked through.
class BisectSearch {
public:
    explicit BisectSearch(std::size_t count) : last_(count - 1) {}

    /// Nothing once the search is over.
    [[nodiscard]] std::optional<std::size_t> next() const;
    void record(std::size_t state, TestResult verdict);

    [[nodiscard]] std::optional<std::size_t> lastPassing() const { return passing_; }
    [[nodiscard]] std::optional<std::size_t> firstFailing() const { return failing_; }
    /// If all of them can tell.
    [[nodiscard]] int triesLeft() const;

private:
    std::size_t last_;
    std::map<std::size_t, TestResult> verdicts_;
    std::optional<std::size_t> passing_;
    std::optional<std::size_t> failing_;
    std::size_t wastedSamples_ = 0;
};

} // namespace irscope
