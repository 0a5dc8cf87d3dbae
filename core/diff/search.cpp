#include "diff/search.h"

#include "diff/speller.h"
#include "model/listing.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

void lower(std::string &text) {
    for (char &c : text)
        c = c >= 'A' && c <= 'Z' ? char(c + 'a' - 'A') : c;
}

class Searcher {
public:
    Searcher(const Trace &trace, const std::string &text)
        : trace_(trace), wanted_(flattened(text)), speller_(trace) {
        lower(wanted_);
    }

    /// Takes the changes of one part in their order.
    void take(ValueId part, const Trace::Change &change, std::vector<Sighting> &sightings) {
        if (std::exchange(part_, part) != part)
            matches_.clear();
        const Trace::Change old = std::exchange(change_, change);
        const std::vector<Match> before = std::exchange(matches_, {});
        if (change.version)
            scan(*change.version);
        if (before.size() == matches_.size())
            return;

        const bool grew = matches_.size() > before.size();
        std::unordered_set<std::uint64_t> others;
        for (const Match &match : grew ? before : matches_)
            others.insert(match.key());
        const std::vector<Match> &more = grew ? matches_ : before;
        const auto news =
            std::ranges::find_if(more, [&](const Match &one) { return !others.contains(one.key()); });
        const Match &match = news == more.end() ? more.front() : *news;
        const Trace::Change &shown = grew ? change : old;
        const StepIndex step = grew ? change.step : previous(change.step);
        speller_.read(*shown.version, step);
        sightings.push_back({change.step, part, std::uint32_t(before.size()), std::uint32_t(matches_.size()),
                             flattened(match.instruction ? speller_.spell(*match.instruction)
                                       : match.block     ? speller_.labelOf(*match.block)
                                                         : define(trace_, match.group, step).text),
                             match.block ? match.block->id : ValueId::None, match.value()});
    }

private:
    /// An instruction, else a block's label, else the definition of an attribute group.
    struct Match {
        const Instruction *instruction = nullptr;
        const Block *block = nullptr;
        AnnotationId group{};

        [[nodiscard]] ValueId value() const {
            return instruction ? instruction->id : block ? block->id : ValueId::None;
        }
        [[nodiscard]] std::uint64_t key() const {
            return std::uint64_t{number(group)} << 32 | number(value());
        }
    };

    bool holds(const std::string &line) {
        if (line.find('\n') == std::string::npos)
            lowered_ = line;
        else
            lowered_ = flattened(line);
        lower(lowered_);
        return lowered_.find(wanted_) != std::string::npos;
    }

    void scan(const Version &version) {
        speller_.read(version, change_.step);
        groups_.clear();
        for (const InstructionIndex index : version.head)
            scan(trace_[index], nullptr);
        for (const BlockIndex index : version.blocks) {
            const Block &block = trace_[index];
            // Machine code has its labels among its lines.
            const bool hasLabel = version.language == Language::Spirv ||
                                  (version.language == Language::Llvm &&
                                   (block.name != TextId::Empty || index != version.blocks.front()));
            if (hasLabel && holds(speller_.labelOf(block)))
                matches_.push_back({nullptr, &block});
            for (const InstructionIndex member : block.instructions)
                scan(trace_[member], &block);
        }
        for (const AnnotationId group : groups_)
            matches_.push_back({.group = group});
    }

    void scan(const Instruction &instruction, const Block *block) {
        if (holds(speller_.spell(instruction)))
            matches_.push_back({&instruction, block});
        for (const Hole &hole : trace_[instruction.shape].holes) {
            if (hole.kind != Hole::Kind::Annotation)
                continue;
            const AnnotationId id{instruction.operands.at(hole.operand)};
            if (!trace_[id].isAttributes)
                continue;
            const auto [known, isNew] = groupHolds_.try_emplace(id);
            if (isNew)
                known->second = holds(define(trace_, id, change_.step).text);
            if (known->second && std::ranges::count(groups_, id) == 0)
                groups_.push_back(id);
        }
    }

    const Trace &trace_;
    std::string wanted_;
    std::string lowered_;
    Speller speller_;
    ValueId part_{};
    Trace::Change change_;
    std::vector<Match> matches_;
    std::vector<AnnotationId> groups_;
    std::unordered_map<AnnotationId, bool> groupHolds_;
};

} // namespace

std::vector<Sighting> searchSteps(const Trace &trace, const TextSearch &search,
                                  const std::function<bool(double)> &goOn) {
    std::vector<ValueId> parts;
    std::unordered_set<ValueId> seen;
    double total = 0;
    for (std::uint32_t step = 0; step <= number(search.last); ++step)
        for (const ValueId id : trace[StepIndex{step}].changed)
            if (search.part == ValueId::None || id == search.part) {
                if (seen.insert(id).second)
                    parts.push_back(id);
                ++total;
            }

    std::vector<Sighting> sightings;
    Searcher searcher(trace, search.text);
    double done = 0;
    for (const ValueId part : parts)
        for (const Trace::Change &change : trace.history(part)) {
            if (change.step > search.last)
                break;
            if (goOn && !goOn(done++ / total))
                return {};
            searcher.take(part, change, sightings);
        }
    std::ranges::sort(sightings, {}, [](const Sighting &one) { return std::pair(one.step, one.part); });
    return sightings;
}

} // namespace irscope
