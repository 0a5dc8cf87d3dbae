#include "analysis/memory/live_ranges.h"

#include <algorithm>
#include <cstdint>

namespace irscope {
namespace {

enum Flag : std::uint8_t {
    HasEvents = 1,
    Held = 2,   ///< On some path to the block's start, the lifetime has started and not ended.
    Made = 4,   ///< On some path to the block's start, the lifetime has started.
    Needed = 8, ///< Some path from the block's end reaches a lifetime end before any start.
};

class LivenessSolver {
public:
    LivenessSolver(const BlockGraph &links, const LivenessQuery &query)
        : links_(links), query_(query), flags_(links.successors.size()) {
        for (const LifetimeEvent &event : query.events)
            mark(static_cast<int>(event.at), HasEvents);
    }

    std::vector<LiveRange> solve() {
        spreadHeld();
        if (query_.endsAreUncertain) {
            spreadMade();
            spreadNeeded();
        }
        std::vector<LiveRange> ranges;
        auto event = query_.events.begin();
        for (int block = first_; block <= last_; ++block) {
            bool held = flags_[block] & Held;
            bool made = flags_[block] & Made;
            double from = block;
            const auto advance = [&](double to, bool needed) {
                if (to > from && (held || (made && needed))) {
                    if (ranges.empty() || ranges.back().to != from)
                        ranges.push_back({from, to});
                    ranges.back().to = to;
                }
                from = to;
            };
            for (; event != query_.events.end() && event->at < block + 1; ++event) {
                advance(event->at, !event->isStart);
                held = event->isStart;
                made |= event->isStart && query_.endsAreUncertain;
            }
            advance(block + 1, flags_[block] & Needed);
        }
        return ranges;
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
        const std::vector<LifetimeEvent> &events = query_.events;
        return b < events.size() && static_cast<int>(events[a].at) == static_cast<int>(events[b].at);
    }

    void spreadHeld() {
        if (query_.fromEntry)
            mark(0, Held);
        for (std::size_t i = 0; i < query_.events.size(); ++i)
            if (query_.events[i].isStart && !shareBlock(i, i + 1))
                pending_.push_back(static_cast<int>(query_.events[i].at));
        drain([&](int block) {
            const std::vector<int> &successors = links_.successors[block];
            for (int slot = 0; slot < std::ssize(successors); ++slot)
                if (std::ranges::find(query_.nullEdges, std::pair(block, slot)) == query_.nullEdges.end())
                    mark(successors[slot], Held);
        });
    }

    void spreadMade() {
        for (const LifetimeEvent &event : query_.events)
            if (event.isStart)
                pending_.push_back(static_cast<int>(event.at));
        drain([&](int block) {
            for (const int successor : links_.successors[block])
                mark(successor, Made);
        });
    }

    void spreadNeeded() {
        for (std::size_t i = 0; i < query_.events.size(); ++i)
            if (!query_.events[i].isStart && (i == 0 || !shareBlock(i, i - 1)))
                pending_.push_back(static_cast<int>(query_.events[i].at));
        drain([&](int block) {
            for (const int predecessor : links_.predecessors[block])
                mark(predecessor, Needed);
        });
    }

    const BlockGraph &links_;
    const LivenessQuery &query_;
    std::vector<std::uint8_t> flags_;
    std::vector<int> pending_;
    int first_ = static_cast<int>(flags_.size()); ///< Only blocks `first_` to `last_` have flags.
    int last_ = -1;
};

} // namespace

std::vector<LiveRange> computeLiveRanges(const BlockGraph &links, const LivenessQuery &query) {
    if (links.successors.empty())
        return {};
    if (query.events.empty() && query.fromEntry)
        return {{0, static_cast<double>(links.successors.size())}};
    return LivenessSolver(links, query).solve();
}

} // namespace irscope
