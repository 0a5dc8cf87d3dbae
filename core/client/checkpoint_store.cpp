#include "client/checkpoint_store.h"

#include "pipeline/llvm_options.h"

#include <algorithm>
#include <ranges>

namespace irscope {
namespace {

/// Disables the passes in `nodes` that are disabled in `wanted`, and appends their ids to `disabled`. Loop
/// passes and containers stay enabled, so the trees then differ: leaving out a loop pass can change how its
/// adaptor visits the loops.
void disablePasses(std::vector<PassNode> &nodes, const std::vector<PassNode> &wanted,
                   std::vector<NodeId> &disabled) {
    for (std::size_t i = 0; i < std::min(nodes.size(), wanted.size()); ++i) {
        PassNode &node = nodes[i];
        if (node.enabled && !wanted[i].enabled && !node.isContainer() && node.level != Level::Loop &&
            node.stage == Stage::Optimise) {
            node.enabled = false;
            disabled.push_back(node.id);
        }
        disablePasses(node.children, wanted[i].children, disabled);
    }
}

/// Returns the passes of `built` that `wanted` disables; nothing if they differ in more than that and skips.
std::optional<std::vector<NodeId>> disabledPassesIn(const Settings &wanted, Settings built) {
    std::vector<NodeId> disabled;
    disablePasses(built.pipeline.passes, wanted.pipeline.passes, disabled);
    built.skips = wanted.skips;
    return built == wanted ? std::optional(disabled) : std::nullopt;
}

bool hasRun(const Trace &trace, NodeId node) {
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        if (trace[step].start.node == node)
            return true;
    return false;
}

constexpr auto timeOf = [](const auto &entry) { return entry->checkpoint.milliseconds; };

} // namespace

std::optional<ResumeRequest> CheckpointStore::resumeRequestFor(const Entry &entry, const Settings &settings) {
    const Trace &trace = *entry.checkpoint.trace;
    const std::optional<std::vector<NodeId>> disabled = disabledPassesIn(settings, entry.built);
    const std::optional<std::vector<NodeId>> before = disabledPassesIn(entry.followed, entry.built);
    // A pass that a resumed run disabled left no step that shows if it was due, so it must stay disabled.
    if (!disabled || !before ||
        !std::ranges::all_of(*before, [&](NodeId node) { return std::ranges::count(*disabled, node) > 0; }) ||
        std::ranges::any_of(*disabled, [&](NodeId node) { return hasRun(trace, node); }) ||
        (!disabled->empty() && (!settings.edits.empty() || bisects(settings.llvmOptions))))
        return std::nullopt;
    for (StepKey skip : entry.followed.skips)
        if (std::ranges::count(settings.skips, skip) == 0 && trace.find(skip))
            return std::nullopt;
    ResumeRequest resumeRequest{.disabledPasses = *disabled};
    for (const StepKey &skip : settings.skips) {
        if (StepKey ahead = skip; !trace.find(ahead))
            resumeRequest.remainingSkips.push_back(ahead);
        else if (std::ranges::count(entry.followed.skips, skip) == 0)
            return std::nullopt;
    }
    return resumeRequest;
}

std::optional<ResumePoint> CheckpointStore::resumePointFor(const Settings &settings) const {
    for (const std::unique_ptr<Entry> &entry : std::views::reverse(entries_))
        if (std::optional<ResumeRequest> resumeRequest = resumeRequestFor(*entry, settings))
            return ResumePoint{entry->checkpoint, std::move(*resumeRequest)};
    return std::nullopt;
}

const Settings &CheckpointStore::builtFrom(const Checkpoint &checkpoint) const {
    return (*std::ranges::find(entries_, &checkpoint, [](const auto &entry) { return &entry->checkpoint; }))
        ->built;
}

void CheckpointStore::add(Checkpoint checkpoint, const Settings &current, Settings built) {
    if (checkpoint.bytes > budget_)
        return;
    const auto at = std::ranges::upper_bound(entries_, checkpoint.milliseconds, {}, timeOf);
    entries_.insert(at, std::make_unique<Entry>(Entry{std::move(checkpoint), std::move(built), current}));
    while (entries_.size() > maxCount || bytes() > budget_)
        evictOne(current);
}

std::uint64_t CheckpointStore::bytes() const {
    std::uint64_t sum = 0;
    for (const std::unique_ptr<Entry> &entry : entries_)
        sum += entry->checkpoint.bytes;
    return sum;
}

/// Evicts a checkpoint that the current settings cannot use, or else the one that saves the least time.
void CheckpointStore::evictOne(const Settings &current) {
    auto evicted =
        std::ranges::find_if(entries_, [&](const auto &entry) { return !resumeRequestFor(*entry, current); });
    if (evicted == entries_.end()) {
        // A late step costs more to reach than an early one, so the same gap counts for more there.
        const auto loss = [&](auto entry) {
            const double earlier = entry == entries_.begin() ? 0 : timeOf(*std::prev(entry));
            return (timeOf(*std::next(entry)) - earlier) * timeOf(*entry);
        };
        evicted = entries_.begin();
        for (auto entry = entries_.begin(); std::next(entry) != entries_.end(); ++entry)
            evicted = loss(entry) < loss(evicted) ? entry : evicted;
    }
    entries_.erase(evicted);
}

} // namespace irscope
