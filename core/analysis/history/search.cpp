#include "analysis/history/search.h"

#include "base/text.h"
#include "demangle/readable_names.h"
#include "model/instruction_printer.h"
#include "model/listing.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

class Searcher {
public:
    Searcher(const Trace &trace, const std::string &text)
        : trace_(trace), wanted_(lowerCase(flattened(text))), printer_(trace) {
        mayBeShortName_ =
            wanted_.find_first_of(":@^") != std::string::npos || wanted_.starts_with("operator");
    }

    /// Searches one change. The changes of each function or global must be passed in order.
    void addChange(ValueId global, const Trace::Change &change, std::vector<SearchMatch> &searchMatches) {
        if (std::exchange(global_, global) != global)
            matches_.clear();
        const Trace::Change old = std::exchange(change_, change);
        const std::vector<Match> before = std::exchange(matches_, {});
        if (change.version)
            scan(*change.version);
        if (before.size() == matches_.size() || (change.version && change.version->spelling.isOnlyChange))
            return;

        const bool grew = matches_.size() > before.size();
        std::unordered_set<std::uint64_t> others;
        for (const Match &match : grew ? before : matches_)
            others.insert(match.key());
        const std::vector<Match> &more = grew ? matches_ : before;
        const auto firstNew =
            std::ranges::find_if(more, [&](const Match &one) { return !others.contains(one.key()); });
        const Match &match = firstNew == more.end() ? more.front() : *firstNew;
        const Trace::Change &shown = grew ? change : old;
        const StepIndex step = grew ? change.step : previous(change.step);
        printer_.setVersion(*shown.version, step);
        searchMatches.push_back({change.step, global, std::uint32_t(before.size()),
                                 std::uint32_t(matches_.size()),
                                 flattened(match.instruction ? printer_.print(*match.instruction)
                                           : match.block ? printer_.labelOf(*match.block)
                                                         : annotationLine(trace_, match.group, step).text),
                                 match.block ? match.block->id : ValueId::None, match.value()});
    }

private:
    /// A matching line: an instruction, a block's label, or the definition of an attribute group.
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

    bool containsText(const std::string &line) {
        return containsExactly(line) || (mayBeShortName_ && containsExactly(names_.shortened(line)));
    }

    bool containsExactly(const std::string &line) {
        if (line.find('\n') == std::string::npos)
            lowered_ = line;
        else
            lowered_ = flattened(line);
        lowered_ = lowerCase(std::move(lowered_));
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
            if (hasLabel && containsText(printer_.labelOf(block)))
                matches_.push_back({nullptr, &block});
            for (const InstructionIndex member : block.instructions)
                scan(trace_[member], &block);
        }
        for (const AnnotationId group : groups_)
            matches_.push_back({.group = group});
    }

    void scan(const Instruction &instruction, const Block *block) {
        if (containsText(printer_.print(instruction)))
            matches_.push_back({&instruction, block});
        for (const Placeholder &placeholder : trace_[instruction.lineTemplate].placeholders) {
            if (placeholder.kind != Placeholder::Kind::Annotation)
                continue;
            const AnnotationId id{instruction.operands.at(placeholder.operand)};
            if (!trace_[id].isAttributes)
                continue;
            const auto [known, isNew] = groupMatches_.try_emplace(id);
            if (isNew)
                known->second = containsText(annotationLine(trace_, id, change_.step).text);
            if (known->second && std::ranges::count(groups_, id) == 0)
                groups_.push_back(id);
        }
    }

    const Trace &trace_;
    std::string wanted_;
    std::string lowered_;
    bool mayBeShortName_ = false;
    NameShortener names_;
    InstructionPrinter printer_;
    ValueId global_{};
    Trace::Change change_;
    std::vector<Match> matches_;
    std::vector<AnnotationId> groups_;
    std::unordered_map<AnnotationId, bool> groupMatches_;
};

} // namespace

std::vector<SearchMatch> searchSteps(const Trace &trace, const TextSearch &search,
                                     const std::function<bool(double)> &goOn) {
    std::vector<ValueId> globals;
    std::unordered_set<ValueId> seen;
    double total = 0;
    for (std::uint32_t step = 0; step <= number(search.last); ++step)
        for (const ValueId id : trace[StepIndex{step}].changed)
            if (search.global == ValueId::None || id == search.global) {
                if (seen.insert(id).second)
                    globals.push_back(id);
                ++total;
            }

    std::vector<SearchMatch> searchMatches;
    Searcher searcher(trace, search.text);
    double done = 0;
    for (const ValueId global : globals)
        for (const Trace::Change &change : trace.history(global)) {
            if (change.step > search.last)
                break;
            if (goOn && !goOn(done++ / total))
                return {};
            searcher.addChange(global, change, searchMatches);
        }
    std::ranges::sort(searchMatches, {},
                      [](const SearchMatch &one) { return std::pair(one.step, one.global); });
    return searchMatches;
}

} // namespace irscope
