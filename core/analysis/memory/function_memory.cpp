#include "analysis/memory/function_memory.h"

#include "base/encoding.h"
#include "model/trace.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <unordered_map>

namespace irscope {
namespace {

using Source = Allocation::Source;

void addUpTo(std::int64_t &sum, std::int64_t bytes) {
    sum += std::min(std::max<std::int64_t>(bytes, 0), std::numeric_limits<std::int64_t>::max() - sum);
}

bool covers(const std::vector<LiveRange> &life, double at) {
    const auto stretch = std::ranges::lower_bound(life, at, {}, &LiveRange::to);
    return stretch != life.end() && stretch->from < at;
}

std::int64_t peakOf(const std::vector<Buffer> &buffers) {
    std::vector<std::pair<double, std::int64_t>> changes; // At one place, what ends sorts first.
    for (const Buffer &buffer : buffers)
        if (buffer.facts.placement == Placement::Stack && buffer.facts.slot != Allocation::none &&
            buffer.facts.bytes > 0)
            for (const LiveRange &stretch : buffer.liveRanges) {
                changes.emplace_back(stretch.from, buffer.facts.bytes);
                changes.emplace_back(stretch.to, -buffer.facts.bytes);
            }
    std::ranges::sort(changes);
    std::int64_t live = 0;
    std::int64_t peak = 0;
    for (const auto &[at, bytes] : changes) {
        live += std::min<std::int64_t>(bytes, 0);
        addUpTo(live, bytes);
        live = std::max<std::int64_t>(live, 0);
        peak = std::max(peak, live);
    }
    return peak;
}

MemoryTotals totalsOf(const std::vector<Buffer> &buffers) {
    MemoryTotals totals;
    std::map<int, std::int64_t> slots;
    for (const Buffer &buffer : buffers) {
        const Allocation &facts = buffer.facts;
        if (facts.placement == Placement::Requested) {
            ++totals.requested;
        } else if (facts.placement == Placement::Heap) {
            ++totals.onHeap;
            totals.unsizedOnHeap += facts.bytes == Allocation::none;
            addUpTo(totals.heap, facts.bytes);
        } else if (facts.placement == Placement::Stack && facts.slot != Allocation::none &&
                   facts.bytes != Allocation::none) {
            slots[facts.slot] = std::max({slots[facts.slot], facts.bytes, facts.slotBytes});
        } else if (facts.placement != Placement::Register) {
            ++totals.dynamicOnStack;
        }
    }
    for (const auto &[slot, bytes] : slots)
        addUpTo(totals.stack, bytes);
    totals.slotCount = static_cast<int>(slots.size());
    totals.peak = std::min(peakOf(buffers), totals.stack);
    return totals;
}

class FrameReader {
public:
    FrameReader(const Trace &trace, const Version &version) : trace_(trace), version_(version) {}

    FunctionMemory read() {
        MemoryFacts facts = memoryFactsIn(trace_, &version_);
        for (const Allocation &allocation : facts.allocations) {
            sites_.try_emplace(allocation.id);
            for (const std::vector<ValueId> *events : {&allocation.lifetimeStarts, &allocation.lifetimeEnds})
                for (const ValueId event : *events)
                    sites_[event].isEvent = true;
        }
        readBlocks();
        linkBlocks();
        for (Allocation &allocation : facts.allocations)
            frame_.buffers.push_back(bufferOf(std::move(allocation)));
        frame_.totals = totalsOf(frame_.buffers);
        return std::move(frame_);
    }

private:
    /// An instruction that the facts name.
    struct Site {
        int block = -1;
        int rank = 0; ///< Among its block's events, from 1.
        int number = 0;
        bool isEvent = false;
        bool isTerminator = false;
    };

    /// Counts what has no name, as LLVM's printer does.
    void readBlocks() {
        auto unnamed =
            static_cast<int>(std::ranges::count(version_.arguments, TextId::Empty, &Argument::name));
        for (const BlockIndex index : version_.blocks) {
            const Block &block = trace_[index];
            const bool isNamed = block.name != TextId::Empty;
            const auto place = static_cast<int>(frame_.blocks.size());
            places_.emplace(block.id, place);
            FunctionMemory::Block &own = frame_.blocks.emplace_back(FunctionMemory::Block{
                block.id, isNamed ? trace_[block.name] : std::to_string(unnamed++), isNamed});
            for (const InstructionIndex member : block.instructions) {
                const Instruction &instruction = trace_[member];
                if (const auto known = sites_.find(instruction.id); known != sites_.end()) {
                    Site &site = known->second;
                    site.block = place;
                    site.rank = own.events += site.isEvent;
                    site.number = unnamed;
                    site.isTerminator = member == block.instructions.back();
                }
                if (instruction.name != TextId::Empty)
                    continue;
                const std::vector<Placeholder> &holes = trace_[instruction.lineTemplate].placeholders;
                unnamed += !holes.empty() && holes.front().kind == Placeholder::Kind::Result;
            }
        }
    }

    void linkBlocks() {
        BlockGraph &links = frame_.links;
        links.successors.resize(frame_.blocks.size());
        links.predecessors.resize(frame_.blocks.size());
        for (int from = 0; from < std::ssize(frame_.blocks); ++from)
            for (const Edge &edge : trace_[version_.blocks[from]].edges)
                if (const auto to = places_.find(edge.target); to != places_.end()) {
                    links.successors[from].push_back(to->second);
                    links.predecessors[to->second].push_back(from);
                }
    }

    void addEvents(Buffer &buffer, const std::vector<ValueId> &instructions, bool begins) const {
        for (const ValueId instruction : instructions)
            if (const Site &site = sites_.at(instruction); site.block >= 0) {
                const FunctionMemory::Block &block = frame_.blocks[site.block];
                buffer.events.push_back({site.block + site.rank / (block.events + 1.0), begins, instruction,
                                         block.id, block.name});
            }
    }

    [[nodiscard]] LivenessQuery questionFor(const Buffer &buffer) const {
        const Allocation &facts = buffer.facts;
        LivenessQuery question{.fromEntry = facts.lifetimeStarts.empty(),
                               .endsAreUncertain =
                                   facts.source == Source::Call && facts.lifetimeEnds.size() > 1};
        for (const Buffer::Event &event : buffer.events) {
            question.events.push_back({event.at, event.isStart});
            // An invoke that unwinds has allocated nothing.
            if (event.isStart && sites_.at(event.instruction).isTerminator)
                question.nullEdges.emplace_back(static_cast<int>(event.at), 1);
        }
        for (const Allocation::BranchEdge &exit : facts.nullEdges)
            if (const auto block = places_.find(exit.block); block != places_.end())
                question.nullEdges.emplace_back(block->second, exit.successor);
        return question;
    }

    [[nodiscard]] Buffer bufferOf(Allocation allocation) const {
        Buffer buffer{.facts = std::move(allocation)};
        const Allocation &facts = buffer.facts;
        const Site &site = sites_.at(facts.id);
        buffer.name = facts.name == TextId::Empty ? std::to_string(site.number) : trace_[facts.name];
        buffer.variable = trace_[facts.variable];
        buffer.detail = trace_[facts.detail];
        if (site.block >= 0)
            buffer.block = frame_.blocks[site.block].id;
        addEvents(buffer, facts.lifetimeStarts, true);
        addEvents(buffer, facts.lifetimeEnds, false);
        std::ranges::sort(buffer.events, {},
                          [](const Buffer::Event &event) { return std::pair(event.at, event.isStart); });
        buffer.liveRanges = computeLiveRanges(frame_.links, questionFor(buffer));
        // The facts also list ends that this buffer never meets, such as those of others in its slot.
        std::erase_if(buffer.events, [&](const Buffer::Event &event) {
            return !event.isStart && !covers(buffer.liveRanges, event.at);
        });
        return buffer;
    }

    const Trace &trace_;
    const Version &version_;
    FunctionMemory frame_;
    std::unordered_map<ValueId, Site> sites_;
    std::unordered_map<ValueId, int> places_; ///< Of the blocks.
};

} // namespace

std::string whyNoMemoryInfo(const FunctionAt &place, bool isLog) {
    const Trace &trace = place.trace;
    if (isLog ||
        (trace.latest() != StepIndex::Input && trace[StepIndex{1}].start.runReason == RunReason::Logged))
        return "a log holds only printed text, and the sizes of buffers come from LLVM's own module. "
               "Open the module itself to see them";
    const Version *version = trace.versionNear(place.function, place.step);
    if (!version || version->language == Language::Llvm)
        return {};
    std::string why = version->language == Language::Spirv
                          ? "this is SPIR-V, which has no stack or heap. The driver places its variables, "
                            "and its buffers are in the resource graph"
                          : "this is machine code, and buffers are found in LLVM IR only";
    const std::span<const Trace::Change> history = trace.history(place.function);
    const auto isOther = [](const Trace::Change &change) {
        return change.version && change.version->language != Language::Llvm;
    };
    if (const auto first = std::ranges::find_if(history, isOther);
        first != history.begin() && first != history.end())
        why += ". The function is LLVM IR up to step " + std::to_string(number(previous(first->step)));
    return why;
}

MemoryFacts memoryFactsIn(const Trace &trace, const Version *version) {
    return version && version->language == Language::Llvm && version->memory != TextId::Empty
               ? encoding::decode<MemoryFacts>(trace[version->memory])
               : MemoryFacts();
}

FunctionMemory memoryOf(const FunctionAt &place) {
    const Version *version = place.trace.versionAt(place.function, place.step);
    return version && version->language == Language::Llvm ? FrameReader(place.trace, *version).read()
                                                          : FunctionMemory();
}

const char *nameOf(Placement placement) {
    return std::array{"requested", "heap", "pseudostack", "stack", "register"}.at(number(placement));
}

} // namespace irscope
