#include "analysis/history/line_history.h"

#include <algorithm>
#include <array>

namespace irscope {
namespace {

using Located = SourceMap::LocatedInstruction;

const Block *blockWithId(const Trace &trace, const Version &version, ValueId id) {
    const auto found =
        std::ranges::find(version.blocks, id, [&](BlockIndex index) { return trace[index].id; });
    return found == version.blocks.end() ? nullptr : &trace[*found];
}

/// Counts how the line's instructions differ between two versions in one language.
void countChanges(const Trace &trace, const Version &old, const std::vector<Located> &before,
                  const Version &fresh, const std::vector<Located> &after, LineHistory::Event &event) {
    std::unordered_map<ValueId, const Located *> unmatched;
    for (const Located &was : before)
        unmatched.emplace(was.instruction, &was);
    const auto count = [&](int &counter, const Located &located) {
        ++counter;
        if (event.instruction == ValueId::None) {
            event.instruction = located.instruction;
            event.block = located.block;
        }
    };
    for (const Located &is : after) {
        const auto match = unmatched.extract(is.instruction);
        if (!match) {
            count(event.added, is);
            continue;
        }
        const Located &was = *match.mapped();
        if (was.block != is.block && blockWithId(trace, old, is.block) &&
            blockWithId(trace, fresh, was.block)) {
            if (event.moved == 0)
                event.movedTo = blockWithId(trace, fresh, is.block)->name;
            count(event.moved, is);
        } else if (trace[was.index].lineTemplate != trace[is.index].lineTemplate ||
                   trace[was.index].operands != trace[is.index].operands) {
            count(event.changed, is);
        }
    }
    for (const Located &was : before)
        if (unmatched.contains(was.instruction))
            count(event.removed, was);
}

bool startsOrEndsWith(const Trace &trace, SourceMap &map, SourceLine line, ValueId function) {
    const Version *first = nullptr;
    const Version *last = nullptr;
    for (const Trace::Change &change : trace.history(function))
        if (change.version && !change.version->blocks.empty() && !isMachineCode(change.version->language)) {
            first = first ? first : change.version;
            last = change.version;
        }
    return std::ranges::any_of(std::array{first, last}, [&](const Version *version) {
        return version && std::ranges::any_of(map.locate(*version), [&](const Located &located) {
                   return includes(located.locations, line);
               });
    });
}

LineHistory historyOfLine(const Trace &trace, SourceMap &map, SourceLine line, ValueId function) {
    LineHistory history{function};
    std::unordered_map<BlockIndex, std::vector<Located>> inBlocks;
    const Version *old = nullptr;
    std::vector<Located> before;
    for (const auto &[step, version] : trace.history(function)) {
        std::vector<Located> after;
        for (const BlockIndex block : version ? std::span(version->blocks) : std::span<const BlockIndex>()) {
            const auto [known, isNew] = inBlocks.try_emplace(block);
            if (isNew)
                std::ranges::copy_if(
                    map.locate(*version, block), std::back_inserter(known->second),
                    [&](const Located &located) { return includes(located.locations, line); });
            std::ranges::copy(known->second, std::back_inserter(after));
        }
        LineHistory::Event event{.step = step, .instructions = static_cast<int>(after.size())};
        if (version && !version->blocks.empty()) {
            event.language = version->language;
            event.translates = old && old->language != version->language;
        } else {
            event.deletesFunction = true;
        }
        if (!event.translates && !event.deletesFunction)
            countChanges(trace, old ? *old : *version, before, *version, after, event);
        else if (!after.empty())
            std::tie(event.instruction, event.block) =
                std::pair(after.front().instruction, after.front().block);
        if (event.instruction != ValueId::None ||
            ((event.translates || event.deletesFunction) && !before.empty()))
            history.events.push_back(event);
        old = version;
        before = std::move(after);
    }
    return history;
}

} // namespace

std::vector<LineHistory> followLine(const Trace &trace, SourceMap &map, SourceLine line) {
    std::vector<LineHistory> histories;
    for (const ValueId function : trace.functions())
        if (startsOrEndsWith(trace, map, line, function))
            histories.push_back(historyOfLine(trace, map, line, function));
    std::erase_if(histories, [](const LineHistory &history) { return history.events.empty(); });
    return histories;
}

} // namespace irscope
