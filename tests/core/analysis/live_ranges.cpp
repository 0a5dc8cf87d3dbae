/// Lifetimes in random control-flow graphs, against a walk over every state that a path can be in.
#include "analysis/memory/live_ranges.h"

#include <QTest>

#include <algorithm>
#include <random>
#include <set>

using namespace irscope;

namespace {

/// Each block has this many gaps, with perhaps an event between each and the next.
constexpr int gaps = 4;

struct Case {
    BlockGraph links;
    LivenessQuery question;
};

Case randomCase(std::mt19937 &random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int count = 1 + below(9);
    Case made{{std::vector<std::vector<int>>(count), std::vector<std::vector<int>>(count)},
              {.fromEntry = below(5) == 0, .endsAreUncertain = below(2) == 0}};
    made.question.endsAreUncertain &= !made.question.fromEntry;
    for (int block = 0; block < count; ++block) {
        for (int slot = 0, exits = below(3); slot < exits; ++slot) {
            const int target = below(count);
            made.links.successors[block].push_back(target);
            made.links.predecessors[target].push_back(block);
            if (below(8) == 0)
                made.question.nullEdges.emplace_back(block, slot);
        }
        for (int gap = 1; gap < gaps; ++gap)
            for (const bool begins : {false, true})
                if (below(9) == 0)
                    made.question.events.push_back({block + gap / double{gaps}, begins});
    }
    return made;
}

bool hasEvent(const Case &given, int beforeGap, bool begins) {
    return std::ranges::any_of(given.question.events, [&](const LifetimeEvent &event) {
        return event.at * gaps == beforeGap && event.isStart == begins;
    });
}

/// The gaps that follow one, each with whether the way there is barred.
std::vector<std::pair<int, bool>> stepsFrom(const Case &given, int gap) {
    if ((gap + 1) % gaps != 0)
        return {{gap + 1, false}};
    std::vector<std::pair<int, bool>> steps;
    for (int slot = 0; const int target : given.links.successors[gap / gaps])
        steps.emplace_back(target * gaps,
                           std::ranges::count(given.question.nullEdges, std::pair(gap / gaps, slot++)) > 0);
    return steps;
}

bool meetsAnEnd(const Case &given, int gap, std::set<int> &seen) {
    return seen.insert(gap).second && std::ranges::any_of(stepsFrom(given, gap), [&](auto step) {
               return hasEvent(given, step.first, false) ||
                      (!hasEvent(given, step.first, true) && meetsAnEnd(given, step.first, seen));
           });
}

std::set<int> walk(const Case &given) {
    std::vector<std::pair<int, bool>> pending; // A gap, and whether the buffer is held there.
    if (given.question.fromEntry)
        pending.emplace_back(0, true);
    if (given.question.fromEntry && given.question.events.empty())
        for (int block = 1; block < std::ssize(given.links.successors); ++block)
            pending.emplace_back(block * gaps, true);
    for (const LifetimeEvent &event : given.question.events)
        if (event.isStart)
            pending.emplace_back(static_cast<int>(event.at * gaps), true);
    std::set<std::pair<int, bool>> visited;
    std::set<int> live;
    while (!pending.empty()) {
        const auto [gap, held] = pending.back();
        pending.pop_back();
        if (!visited.emplace(gap, held).second)
            continue;
        if (std::set<int> seen; held || (given.question.endsAreUncertain && meetsAnEnd(given, gap, seen)))
            live.insert(gap);
        for (const auto &[next, barred] : stepsFrom(given, gap))
            pending.emplace_back(next, held && !barred && !hasEvent(given, next, false));
    }
    return live;
}

} // namespace

class LifetimeTest : public QObject {
    Q_OBJECT

private slots:
    void aBufferIsLiveWhereSomePathHoldsIt() {
        for (unsigned seed = 0; seed < 3000; ++seed) {
            std::mt19937 random(seed);
            const Case given = randomCase(random);
            std::set<int> live;
            double last = -1;
            for (const LiveRange &stretch : computeLiveRanges(given.links, given.question)) {
                QVERIFY(last < stretch.from && stretch.from < stretch.to);
                last = stretch.to;
                for (auto gap = static_cast<int>(stretch.from * gaps); gap < stretch.to * gaps; ++gap)
                    live.insert(gap);
            }
            QVERIFY2(live == walk(given), qPrintable(QStringLiteral("seed %1").arg(seed)));
        }
    }
};

QTEST_APPLESS_MAIN(LifetimeTest)
#include "live_ranges.moc"
