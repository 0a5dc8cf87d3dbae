#include "analysis/memory/live_ranges.h"

#include <algorithm>
#include <cstdint>

namespace irscope {
namespace {

enum Flag : std::uint8_t {
    HasEvents = 1,
    Held = 2,   ///< At its start, on some path, the buffer has begun and not ended.
    Made = 4,   ///< At its start, on some path, the buffer has begun.
    Needed = 8, ///< From its end, some path meets an end before any beginning.
};

class Flood {
public:
    Flood(const BlockGraph &links, const LivenessQuery &question)
        : links_(links), question_(question), flags_(links.successors.size()) {
        for (const LifetimeEvent &event : question.events)
            mark(static_cast<int>(event.at), HasEvents);
    }

    std::vector<LiveRange> stretches() {
        spreadHeld();
        if (question_.endsAreUncertain) {
            spreadMade();
            spreadNeeded();
        }
        std::vector<LiveRange> life;
        auto event = question_.events.begin();
        for (int block = first_; block <= last_; ++block) {
            bool held = flags_[block] & Held;
            bool made = flags_[block] & Made;
            double from = block;
            const auto advance = [&](double to, bool needed) {
                if (to > from && (held || (made && needed))) {
                    if (life.empty() || life.back().to != from)
                        life.push_back({from, to});
                    life.back().to = to;
                }
                from = to;
            };
            for (; event != question_.events.end() && event->at < block + 1; ++event) {
                advance(event->at, !event->isStart);
                held = event->isStart;
                made |= event->isStart && question_.endsAreUncertain;
            }
            advance(block + 1, flags_[block] & Needed);
        }
        return life;
    }

private:
    void mark(int block, Flag flag) {
        if (flags_[block] & flag)
            return;
        flags_[block] |= flag;
        first_ = std::min(first_, block);
        last_ = std::max(last_, block);
        if (flag == Made || !(flags_[block] & HasEvents))
            pending_.push_back(block);
    }

    void drain(const auto &leave) {
        while (!pending_.empty()) {
            const int block = pending_.back();
            pending_.pop_back();
            leave(block);
        }
    }

    [[nodiscard]] bool shareBlock(std::size_t a, std::size_t b) const {
        const std::vector<LifetimeEvent> &events = question_.events;
        return b < events.size() && static_cast<int>(events[a].at) == static_cast<int>(events[b].at);
    }

    void spreadHeld() {
        if (question_.fromEntry)
            mark(0, Held);
        for (std::size_t i = 0; i < question_.events.size(); ++i)
            if (question_.events[i].isStart && !shareBlock(i, i + 1))
                pending_.push_back(static_cast<int>(question_.events[i].at));
        drain([&](int block) {
            const std::vector<int> &successors = links_.successors[block];
            for (int slot = 0; slot < std::ssize(successors); ++slot)
                if (std::ranges::find(question_.nullEdges, std::pair(block, slot)) ==
                    question_.nullEdges.end())
                    mark(successors[slot], Held);
        });
    }

    void spreadMade() {
        for (const LifetimeEvent &event : question_.events)
            if (event.isStart)
                pending_.push_back(static_cast<int>(event.at));
        drain([&](int block) {
            for (const int successor : links_.successors[block])
                mark(successor, Made);
        });
    }

    void spreadNeeded() {
        for (std::size_t i = 0; i < question_.events.size(); ++i)
            if (!question_.events[i].isStart && (i == 0 || !shareBlock(i, i - 1)))
                pending_.push_back(static_cast<int>(question_.events[i].at));
        drain([&](int block) {
            for (const int predecessor : links_.predecessors[block])
                mark(predecessor, Needed);
        });
    }

    const BlockGraph &links_;
    const LivenessQuery &question_;
    std::vector<std::uint8_t> flags_;
    std::vector<int> pending_;
    int first_ = static_cast<int>(flags_.size()); ///< No block outside these two has a flag.
    int last_ = -1;
};

} // namespace

std::vector<LiveRange> computeLiveRanges(const BlockGraph &links, const LivenessQuery &question) {
    if (links.successors.empty())
        return {};
    if (question.events.empty() && question.fromEntry)
        return {{0, static_cast<double>(links.successors.size())}};
    return Flood(links, question).stretches();
}

} // namespace irscope
