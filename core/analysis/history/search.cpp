#include "analysis/history/search.h"

#include "model/instruction_printer.h"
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
        : trace_(trace), wanted_(flattened(text)), printer_(trace) {
        lower(wanted_);
    }

    /// Takes the changes of one part in their order.
    void take(ValueId part, const Trace::Change &change, std::vector<SearchMatch> &searchMatches) {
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
        printer_.setVersion(*shown.version, step);
        searchMatches.push_back({change.step, part, std::uint32_t(before.size()),
                                 std::uint32_t(matches_.size()),
                                 flattened(match.instruction ? printer_.print(*match.instruction)
                                           : match.block ? printer_.labelOf(*match.block)
                                                         : annotationLine(trace_, match.group, step).text),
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
        printer_.setVersion(version, change_.step);
        groups_.clear();
        for (const InstructionIndex index : version.headerLines)
            scan(trace_[index], nullptr);
        for (const BlockIndex index : version.blocks) {
            const Block &block = trace_[index];
            // Machine code has its labels among its lines.
            const bool hasLabel = version.language == Language::Spirv ||
                                  (version.language == Language::Llvm &&
                                   (block.name != TextId::Empty || index != version.blocks.front()));
            if (hasLabel && holds(printer_.labelOf(block)))
                matches_.push_back({nullptr, &block});
            for (const InstructionIndex member : block.instructions)
                scan(trace_[member], &block);
        }
        for (const AnnotationId group : groups_)
            matches_.push_back({.group = group});
    }

    void scan(const Instruction &instruction, const Block *block) {
        if (holds(printer_.print(instruction)))
            matches_.push_back({&instruction, block});
        for (const Placeholder &hole : trace_[instruction.lineTemplate].placeholders) {
            if (hole.kind != Placeholder::Kind::Annotation)
                continue;
            const AnnotationId id{instruction.operands.at(hole.operand)};
            if (!trace_[id].isAttributes)
                continue;
            const auto [known, isNew] = groupHolds_.try_emplace(id);
            if (isNew)
                known->second = holds(annotationLine(trace_, id, change_.step).text);
            if (known->second && std::ranges::count(groups_, id) == 0)
                groups_.push_back(id);
        }
    }

    const Trace &trace_;
    std::string wanted_;
    std::string lowered_;
    InstructionPrinter printer_;
    ValueId part_{};
    Trace::Change change_;
    std::vector<Match> matches_;
    std::vector<AnnotationId> groups_;
    std::unordered_map<AnnotationId, bool> groupHolds_;
};

} // namespace

std::vector<SearchMatch> searchSteps(const Trace &trace, const TextSearch &search,
                                     const std::function<bool(double)> &goOn) {
    std::vector<ValueId> parts;
    std::unordered_set<ValueId> seen;
    double total = 0;
    for (std::uint32_t step = 0; step <= number(search.last); ++step)
        for (const ValueId id : trace[StepIndex{step}].changed)
            if (search.global == ValueId::None || id == search.global) {
                if (seen.insert(id).second)
                    parts.push_back(id);
                ++total;
            }

    std::vector<SearchMatch> searchMatches;
    Searcher searcher(trace, search.text);
    double done = 0;
    for (const ValueId part : parts)
        for (const Trace::Change &change : trace.history(part)) {
            if (change.step > search.last)
                break;
            if (goOn && !goOn(done++ / total))
                return {};
            searcher.take(part, change, searchMatches);
        }
    std::ranges::sort(searchMatches, {},
                      [](const SearchMatch &one) { return std::pair(one.step, one.global); });
    return searchMatches;
}

} // namespace irscope
