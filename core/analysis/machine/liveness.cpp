#include "analysis/machine/liveness.h"

#include "base/one_of.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <set>

namespace irscope {
namespace {

/// Returns the register file of a register class, and how many of its registers one value takes.
std::pair<std::string, int> registerFileOf(std::string_view name) {
    if (startsWithAny(name, {"vgpr", "vreg_", "av_", "sgpr", "sreg_"})) {
        // AMDGPU's classes end in their width in bits.
        int bits = 0;
        std::from_chars(name.data() + name.find('_') + 1, name.end(), bits);
        return {name.front() == 's' ? "SGPR" : "VGPR", std::max(bits / 32, 1)};
    }
    if (startsWithAny(name, {"gr", "gpr", "tgpr", "rgpr", "tcgpr", "g8rc"}))
        return {"general", 1};
    if (startsWithAny(name, {"vr", "fr", "fpr", "zpr", "spr", "dpr", "qpr", "f4rc", "f8rc", "vsrc"}))
        return {"floating-point and vector", 1};
    return {"other", 1};
}

class LivenessBuilder {
public:
    explicit LivenessBuilder(const Listing &listing) : listing_(listing), blocks_(listing.blocks.size()) {
        for (std::size_t i = 0; i < listing.blocks.size(); ++i)
            indices_[listing.blocks[i].id] = i;
        for (std::size_t i = 0; i < listing.blocks.size(); ++i)
            read(i);
    }

    Liveness build() {
        std::map<std::string, std::vector<int>> changes;
        for (auto &[id, known] : registers_) {
            std::vector<Liveness::Segment> &segments = result_.ranges[id] = segmentsOf(known);
            const auto [kind, weight] = registerFileOf(known.registerClass);
            std::vector<int> &change = changes.try_emplace(kind, result_.positions.size() + 1).first->second;
            for (const auto &[begin, end] : segments) {
                change[begin] += weight;
                change[end] -= weight;
            }
        }
        for (auto &[kind, change] : changes) {
            change.pop_back();
            std::partial_sum(change.begin(), change.end(), change.begin());
            result_.pressures.push_back({kind, std::move(change)});
        }
        return std::move(result_);
    }

private:
    struct BlockRange {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::vector<std::size_t> predecessors;
    };

    struct Access {
        std::size_t position = 0;
        bool reads = false;
        bool writes = false;
    };

    struct Register {
        std::string_view registerClass;
        std::map<std::size_t, std::vector<Access>> accesses; ///< By block.
        std::vector<std::size_t> phiSources; ///< A phi reads its operand at the end of a predecessor.
    };

    void read(std::size_t index) {
        const ListedBlock &block = listing_.blocks[index];
        for (const ListedBlock::Successor &successor : block.successors)
            if (const auto target = indices_.find(successor.target); target != indices_.end())
                blocks_[target->second].predecessors.push_back(index);
        blocks_[index].begin = result_.positions.size();
        for (const Line &line : std::span(listing_.lines).subspan(block.begin, block.end - block.begin))
            if (line.kind == LineKind::Instruction && line.language == Language::Machine) {
                read(line, index);
                result_.positions.push_back({line.value, block.id, block.name});
            }
        blocks_[index].end = result_.positions.size();
    }

    void read(const Line &line, std::size_t block) {
        const bool isPhi = line.text.find(" = PHI ") != std::string::npos ||
                           line.text.find(" = G_PHI ") != std::string::npos;
        for (const RegisterOperand &operand : registersIn(line.text)) {
            if (operand.id == ValueId::None)
                continue;
            Register &known = registers_[operand.id];
            known.registerClass = operand.registerClass.empty() ? known.registerClass : operand.registerClass;
            if (isPhi && !operand.writes) {
                const auto source =
                    std::ranges::upper_bound(line.references, operand.begin, {}, &Reference::begin);
                if (operand.reads && source != line.references.end() &&
                    indices_.contains(ValueId{source->id}))
                    known.phiSources.push_back(indices_[ValueId{source->id}]);
                continue;
            }
            std::vector<Access> &accesses = known.accesses[block];
            if (accesses.empty() || accesses.back().position != result_.positions.size())
                accesses.push_back({result_.positions.size()});
            accesses.back().reads |= operand.reads;
            accesses.back().writes |= operand.writes;
        }
    }

    /// Walks back from each block that reads the register before it writes it.
    [[nodiscard]] std::set<std::size_t> liveOutOf(const Register &known) const {
        std::vector<std::size_t> pending = known.phiSources;
        const auto addPredecessors = [&](std::size_t block) {
            pending.insert(pending.end(), blocks_[block].predecessors.begin(),
                           blocks_[block].predecessors.end());
        };
        for (const auto &[block, accesses] : known.accesses)
            if (accesses.front().reads)
                addPredecessors(block);
        std::set<std::size_t> liveOut;
        while (!pending.empty()) {
            const std::size_t block = pending.back();
            pending.pop_back();
            const auto own = known.accesses.find(block);
            if (liveOut.insert(block).second &&
                (own == known.accesses.end() || std::ranges::none_of(own->second, &Access::writes)))
                addPredecessors(block);
        }
        return liveOut;
    }

    [[nodiscard]] std::vector<Liveness::Segment> segmentsOf(Register &known) const {
        const std::set<std::size_t> liveOut = liveOutOf(known);
        for (const std::size_t block : liveOut)
            known.accesses.try_emplace(block);
        std::vector<Liveness::Segment> segments;
        for (const auto &[block, accesses] : known.accesses) {
            std::size_t from = blocks_[block].begin;
            const auto liveUntil = [&](std::size_t end) {
                if (from < end)
                    segments.emplace_back(from, end);
            };
            for (const Access &access : accesses) {
                if (access.reads)
                    liveUntil(access.position);
                from = access.reads || access.writes ? access.position : from;
            }
            if (liveOut.contains(block))
                liveUntil(blocks_[block].end);
        }
        return segments;
    }

    const Listing &listing_;
    std::vector<BlockRange> blocks_;
    std::unordered_map<ValueId, std::size_t> indices_;
    std::unordered_map<ValueId, Register> registers_;
    Liveness result_;
};

} // namespace

Liveness livenessOf(const Listing &listing) {
    return LivenessBuilder(listing).build();
}

} // namespace irscope
