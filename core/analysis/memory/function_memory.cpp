#include "analysis/memory/function_memory.h"

#include "base/encoding.h"
#include "model/instruction_printer.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <unordered_map>

namespace irscope {
namespace {

using Source = Allocation::Source;

void saturatingAdd(std::int64_t &sum, std::int64_t bytes) {
    sum += std::min(std::max<std::int64_t>(bytes, 0), std::numeric_limits<std::int64_t>::max() - sum);
}

bool covers(const std::vector<LiveRange> &ranges, double at) {
    const auto range = std::ranges::lower_bound(ranges, at, {}, &LiveRange::to);
    return range != ranges.end() && range->from < at;
}

std::int64_t peakOf(const std::vector<Buffer> &buffers) {
    std::vector<std::pair<double, std::int64_t>> changes; // At equal positions, ends sort first.
    for (const Buffer &buffer : buffers)
        if (buffer.facts.placement == Placement::Stack && buffer.facts.slot != Allocation::none &&
            buffer.facts.bytes > 0)
            for (const LiveRange &range : buffer.liveRanges) {
                changes.emplace_back(range.from, buffer.facts.bytes);
                changes.emplace_back(range.to, -buffer.facts.bytes);
            }
    std::ranges::sort(changes);
    std::int64_t live = 0;
    std::int64_t peak = 0;
    for (const auto &[at, bytes] : changes) {
        live += std::min<std::int64_t>(bytes, 0);
        saturatingAdd(live, bytes);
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
            saturatingAdd(totals.heap, facts.bytes);
        } else if (facts.placement == Placement::Stack && facts.slot != Allocation::none &&
                   facts.bytes != Allocation::none) {
            slots[facts.slot] = std::max({slots[facts.slot], facts.bytes, facts.slotBytes});
        } else if (facts.placement != Placement::Register) {
            ++totals.dynamicOnStack;
        }
    }
    for (const auto &[slot, bytes] : slots)
        saturatingAdd(totals.stack, bytes);
    totals.slotCount = static_cast<int>(slots.size());
    totals.peak = std::min(peakOf(buffers), totals.stack);
    return totals;
}

class MemoryReader {
public:
    MemoryReader(const Trace &trace, const Version &version) : trace_(trace), version_(version) {}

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
            memory_.buffers.push_back(bufferOf(std::move(allocation)));
        memory_.totals = totalsOf(memory_.buffers);
        return std::move(memory_);
    }

private:
    /// An instruction that the memory facts refer to.
    struct Site {
        int block = -1;
        int rank = 0; ///< The position among its block's events, from 1.
        int number = 0;
        bool isEvent = false;
        bool isTerminator = false;
    };

    /// Reads the blocks and locates the sites. Numbers unnamed values as LLVM's printer does.
    void readBlocks() {
        auto unnamed =
            static_cast<int>(std::ranges::count(version_.arguments, TextId::Empty, &Argument::name));
        for (const BlockIndex index : version_.blocks) {
            const Block &block = trace_[index];
            const bool isNamed = block.name != TextId::Empty;
            const auto position = static_cast<int>(memory_.blocks.size());
            blockIndices_.emplace(block.id, position);
            FunctionMemory::Block &own = memory_.blocks.emplace_back(FunctionMemory::Block{
                block.id, isNamed ? trace_[block.name] : std::to_string(unnamed++), isNamed});
            for (const InstructionIndex member : block.instructions) {
                const Instruction &instruction = trace_[member];
                if (const auto known = sites_.find(instruction.id); known != sites_.end()) {
                    Site &site = known->second;
                    site.block = position;
                    site.rank = own.events += site.isEvent;
                    site.number = unnamed;
                    site.isTerminator = member == block.instructions.back();
                }
                unnamed += instruction.name == TextId::Empty && hasResult(trace_[instruction.lineTemplate]);
            }
        }
    }

    void linkBlocks() {
        BlockGraph &links = memory_.links;
        links.successors.resize(memory_.blocks.size());
        links.predecessors.resize(memory_.blocks.size());
        for (int from = 0; from < std::ssize(memory_.blocks); ++from)
            for (const Edge &edge : trace_[version_.blocks[from]].edges)
                if (const auto to = blockIndices_.find(edge.target); to != blockIndices_.end()) {
                    links.successors[from].push_back(to->second);
                    links.predecessors[to->second].push_back(from);
                }
    }

    void addEvents(Buffer &buffer, const std::vector<ValueId> &instructions, bool isStart) const {
        for (const ValueId instruction : instructions)
            if (const Site &site = sites_.at(instruction); site.block >= 0) {
                const FunctionMemory::Block &block = memory_.blocks[site.block];
                buffer.events.push_back({site.block + site.rank / (block.events + 1.0), isStart, instruction,
                                         block.id, block.name});
            }
    }

    [[nodiscard]] LivenessQuery queryFor(const Buffer &buffer) const {
        const Allocation &facts = buffer.facts;
        LivenessQuery query{.fromEntry = facts.lifetimeStarts.empty(),
                            .endsAreUncertain =
                                facts.source == Source::Call && facts.lifetimeEnds.size() > 1};
        for (const Buffer::Event &event : buffer.events) {
            query.events.push_back({event.at, event.isStart});
            // An invoke that unwinds has allocated nothing.
            if (event.isStart && sites_.at(event.instruction).isTerminator)
                query.nullEdges.emplace_back(static_cast<int>(event.at), 1);
        }
        for (const Allocation::BranchEdge &edge : facts.nullEdges)
            if (const auto block = blockIndices_.find(edge.block); block != blockIndices_.end())
                query.nullEdges.emplace_back(block->second, edge.successor);
        return query;
    }

    [[nodiscard]] Buffer bufferOf(Allocation allocation) const {
        Buffer buffer{.facts = std::move(allocation)};
        const Allocation &facts = buffer.facts;
        const Site &site = sites_.at(facts.id);
        buffer.name = facts.name == TextId::Empty ? std::to_string(site.number) : trace_[facts.name];
        buffer.variable = trace_[facts.variable];
        buffer.detail = trace_[facts.detail];
        if (site.block >= 0)
            buffer.block = memory_.blocks[site.block].id;
        addEvents(buffer, facts.lifetimeStarts, true);
        addEvents(buffer, facts.lifetimeEnds, false);
        std::ranges::sort(buffer.events, {},
                          [](const Buffer::Event &event) { return std::pair(event.at, event.isStart); });
        buffer.liveRanges = computeLiveRanges(memory_.links, queryFor(buffer));
        // Drop the ends that this buffer never reaches, such as those of other buffers in its slot.
        std::erase_if(buffer.events, [&](const Buffer::Event &event) {
            return !event.isStart && !covers(buffer.liveRanges, event.at);
        });
        return buffer;
    }

    const Trace &trace_;
    const Version &version_;
    FunctionMemory memory_;
    std::unordered_map<ValueId, Site> sites_;
    std::unordered_map<ValueId, int> blockIndices_; ///< The index of each block.
};

} // namespace

std::string whyNoMemoryInfo(const FunctionAt &where, Capabilities capabilities) {
    const Trace &trace = where.trace;
    // The trace may be a baseline's, which has another input.
    if (trace.latest() != StepIndex::Input && trace[StepIndex{1}].start.runReason == RunReason::Logged)
        capabilities = logCapabilities;
    if (const std::string_view why = capabilities(Capability::MemoryFacts); !why.empty())
        return std::string(why);
    const Version *version = trace.versionNear(where.function, where.step);
    if (!version || version->language == Language::Llvm)
        return {};
    std::string why = version->language == Language::Spirv
                          ? "this is SPIR-V, which has no stack or heap. The driver places its variables, "
                            "and its buffers are in the resource graph"
                      : version->language == Language::Mlir
                          ? "this is MLIR, and buffers are found in LLVM IR only"
                          : "this is machine code, and buffers are found in LLVM IR only";
    const std::span<const Trace::Change> history = trace.history(where.function);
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

FunctionMemory memoryOf(const FunctionAt &where) {
    const Version *version = where.trace.versionAt(where.function, where.step);
    return version && version->language == Language::Llvm ? MemoryReader(where.trace, *version).read()
                                                          : FunctionMemory();
}

const char *nameOf(Placement placement) {
    return std::array{"requested", "heap", "pseudostack", "stack", "register"}.at(number(placement));
}

} // namespace irscope
