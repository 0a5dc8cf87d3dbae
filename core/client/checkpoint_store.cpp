#include "client/checkpoint_store.h"

#include "pipeline/edit.h"
#include "pipeline/llvm_options.h"

#include <algorithm>
#include <ranges>

namespace irscope {
namespace {

/// Takes the ticks of `wanted` over into `nodes`, and lists the passes that lose theirs. Leaving out a loop
/// pass can change how its adaptor walks the loops, so those, like containers, keep their tick and make the
/// trees differ.
void untick(std::vector<PassNode> &nodes, const std::vector<PassNode> &wanted,
            std::vector<NodeId> &unticked) {
    for (std::size_t i = 0; i < std::min(nodes.size(), wanted.size()); ++i) {
        PassNode &node = nodes[i];
        if (node.enabled && !wanted[i].enabled && !node.isContainer() && node.level != Level::Loop &&
            node.stage == Stage::Optimise) {
            node.enabled = false;
            unticked.push_back(node.id);
        }
        untick(node.children, wanted[i].children, unticked);
    }
}

/// The passes that `wanted` leaves out of what was built; nothing if they differ in more than that and skips.
std::optional<std::vector<NodeId>> untickedIn(const Settings &wanted, Settings built) {
    std::vector<NodeId> unticked;
    untick(built.pipeline.passes, wanted.pipeline.passes, unticked);
    built.skips = wanted.skips;
    return built == wanted ? std::optional(unticked) : std::nullopt;
}

bool hasRun(const Trace &trace, NodeId node) {
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        if (trace[step].start.node == node)
            return true;
    return false;
}

} // namespace

std::optional<ResumeRequest> CheckpointStore::resumeRequestFor(const Entry &entry, const Settings &settings) {
    const Trace &trace = *entry.checkpoint.trace;
    const std::optional<std::vector<NodeId>> unticked = untickedIn(settings, entry.built);
    const std::optional<std::vector<NodeId>> before = untickedIn(entry.followed, entry.built);
    // What a resumed run left out has left no step to tell whether it was due, so it must stay out.
    if (!unticked || !before ||
        !std::ranges::all_of(*before, [&](NodeId node) { return std::ranges::count(*unticked, node) > 0; }) ||
        std::ranges::any_of(*unticked, [&](NodeId node) { return hasRun(trace, node); }) ||
        (!unticked->empty() && (!settings.edits.empty() || bisects(settings.llvmOptions))))
        return std::nullopt;
    for (StepKey skip : entry.followed.skips)
        if (std::ranges::count(settings.skips, skip) == 0 && trace.find(skip))
            return std::nullopt;
    ResumeRequest resumeRequest{.skips = settings.skips, .disabledPasses = *unticked};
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
    const auto timeOf = [](const std::unique_ptr<Entry> &entry) { return entry->checkpoint.milliseconds; };
    const auto place = std::ranges::upper_bound(entries_, checkpoint.milliseconds, {}, timeOf);
    entries_.insert(place, std::make_unique<Entry>(Entry{std::move(checkpoint), std::move(built), current}));
    if (entries_.size() <= maxCount)
        return;
    // First to go are those that the current run does not pass through; then the one that saves the least.
    auto doomed =
        std::ranges::find_if(entries_, [&](const auto &entry) { return !resumeRequestFor(*entry, current); });
    if (doomed == entries_.end()) {
        // A late step costs more to reach than an early one, so the same gap counts for more there.
        const auto loss = [&](auto entry) {
            const double earlier = entry == entries_.begin() ? 0 : timeOf(*std::prev(entry));
            return (timeOf(*std::next(entry)) - earlier) * timeOf(*entry);
        };
        doomed = entries_.begin();
        for (auto entry = entries_.begin(); std::next(entry) != entries_.end(); ++entry)
            doomed = loss(entry) < loss(doomed) ? entry : doomed;
    }
    entries_.erase(doomed);
}

} // namespace irscope
