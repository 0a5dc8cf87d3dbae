#include "document/refusals.h"

#include "document/document.h"
#include "pipeline/edit.h"

namespace irscope {
namespace {

bool hasNewEntry(const auto &before, const auto &after) {
    return std::ranges::any_of(after,
                               [&](const auto &entry) { return std::ranges::count(before, entry) == 0; });
}

/// Returns true if passes were added, removed, moved or given other parameters.
bool isRearranged(Pipeline before, Pipeline after) {
    if (!after.expanded || before.source != after.source)
        return false;
    // A target's stages come and go with the target.
    const bool hasOtherTarget =
        before.loweredFor != after.loweredFor || before.spirvExpanded != after.spirvExpanded;
    for (Pipeline *pipeline : {&before, &after}) {
        changeEach(pipeline->passes, [](PassNode &node) { node.enabled = true; });
        std::erase_if(pipeline->passes,
                      [&](const PassNode &node) { return hasOtherTarget && node.stage != Stage::Optimise; });
    }
    return !hasSameStructure(before, after);
}

} // namespace

std::string_view whyNotChange(Capabilities capabilities, const Settings &before, const Settings &after) {
    using enum Capability;
    const auto isOff = [&](Capability capability) { return !capabilities(capability).empty(); };
    if (isOff(Edit) && (hasNewEntry(before.edits, after.edits) ||
                        (before.isolation != after.isolation && !after.isolation.function.empty())))
        return capabilities(Edit);
    if (isOff(Reorder) && isRearranged(before.pipeline, after.pipeline))
        return capabilities(Reorder);
    return hasNewEntry(before.skips, after.skips) ? capabilities(Skip) : "";
}

std::optional<Failure> refusalOfRun(Capabilities capabilities, const Settings &settings,
                                    const PendingOptions &options) {
    const std::tuple<bool, Capability, const char *> requests[] = {
        {!settings.isolation.function.empty(), Capability::Edit, "cannot isolate a function: "},
        {!settings.edits.empty() || !options.edits.empty(), Capability::Edit, "cannot edit a function: "},
        {!settings.skips.empty() || !options.skipped.empty(), Capability::Skip, "cannot skip a step: "},
        {!options.disabled.empty(), Capability::Skip, "cannot disable a pass: "}};
    for (const auto &[isAsked, capability, lead] : requests)
        if (const std::string_view reason = capabilities(capability); isAsked && !reason.empty())
            return Failure{lead + std::string(reason)};
    return std::nullopt;
}

} // namespace irscope
