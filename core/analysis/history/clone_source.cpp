#include "analysis/history/clone_source.h"

#include "analysis/explain/remarks.h"
#include "base/hash.h"
#include "base/text.h"
#include "model/instruction_printer.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <ranges>
#include <unordered_set>

namespace irscope {
namespace {

enum class Copying : std::uint8_t { None, Inlining, Loop };

/// Classifies a pass by any of its names: in a pipeline, in a log, or as a spirv-opt flag.
Copying copyingOf(const Trace &trace, StepIndex step) {
    const auto has = [name = lowerCase(trace[trace[step].start.pass])](const char *word) {
        return name.find(word) != name.npos;
    };
    return has("inline")                      ? Copying::Inlining
           : has("unroll") || has("unswitch") ? Copying::Loop
                                              : Copying::None;
}

void forEachInstruction(const Trace &trace, const Version &version, auto visit) {
    for (const BlockIndex block : version.blocks)
        for (const InstructionIndex index : trace[block].instructions)
            if (const Instruction &instruction = trace[index];
                trace[instruction.lineTemplate].kind == LineKind::Instruction)
                visit(instruction, trace[block].id);
}

/// Returns true if `name` is `original` plus a suffix that LLVM gives to clones, with optional digits.
bool derives(std::string_view name, std::string_view original, Copying copying) {
    if (original.empty() || name.empty())
        return original.empty() && name.empty();
    if (!name.starts_with(original) || name.size() == original.size())
        return false;
    name.remove_prefix(original.size());
    const auto take = [&](std::string_view suffix) {
        if (name.starts_with(suffix))
            name.remove_prefix(std::min(name.find_first_not_of("0123456789", suffix.size()), name.size()));
    };
    if (copying == Copying::Inlining)
        take(".i");
    else
        std::ranges::for_each(std::array{".epil", ".prol", ".peel", ".us", "."}, take);
    return name.empty();
}

/// Hashes line, column and scope only: inlining adds `inlinedAt`, and clones get new atom groups.
std::uint64_t positionOf(const Trace &trace, AnnotationId id) {
    if (id == AnnotationId::None)
        return 0;
    const Annotation &location = trace[id];
    const LineTemplate &lineTemplate = trace[location.lineTemplate];
    if (lineTemplate.placeholders.empty())
        return number(id);
    const Placeholder &scope = lineTemplate.placeholders.front();
    std::string_view text = std::string_view(lineTemplate.text).substr(0, scope.offset);
    text.remove_prefix(text.find('(') + 1);
    return Hash().add(text).add(location.operands.at(scope.operand)).value();
}

/// A copy or an original.
struct Node {
    const Instruction *instruction = nullptr;
    ValueId function{};
    ValueId block{};
    std::string_view opcode;
    std::uint64_t position = 0;
    std::vector<ValueId> locals;
    std::vector<ValueId> globals;
    std::vector<const Node *> users;
    /// The instructions next to it in its block, if those are nodes too.
    const Node *before = nullptr;
    const Node *after = nullptr;
    bool opensBlock = false;
    const Node *original = nullptr; ///< For a copy, once it is matched.
};

struct Nodes {
    /// Adds the instructions of a version, except those in `old`.
    void add(const Trace &trace, const Version &version, const std::unordered_set<ValueId> &old = {}) {
        Node *last = nullptr;
        ValueId lastBlock{};
        forEachInstruction(trace, version, [&](const Instruction &instruction, ValueId block) {
            const bool opensBlock = std::exchange(lastBlock, block) != block;
            if (old.contains(instruction.id)) {
                last = nullptr;
                return;
            }
            Node &node = all.emplace_back(Node{&instruction, version.id, block,
                                               opcodeOf(trace[instruction.lineTemplate]),
                                               positionOf(trace, instruction.location),
                                               operandsOf(trace, instruction, Placeholder::Kind::Local),
                                               operandsOf(trace, instruction, Placeholder::Kind::Global)});
            node.opensBlock = opensBlock;
            if (last && !opensBlock) {
                node.before = last;
                last->after = &node;
            }
            byId[instruction.id] = last = &node;
            byBlock[block].push_back(&node);
        });
    }

    void linkUsers() {
        for (const Node &node : all)
            for (const ValueId local : node.locals)
                if (const auto used = byId.find(local); used != byId.end())
                    used->second->users.push_back(&node);
    }

    [[nodiscard]] const Node *find(ValueId id) const {
        const auto found = byId.find(id);
        return found == byId.end() ? nullptr : found->second;
    }

    [[nodiscard]] std::span<const Node *const> inBlock(ValueId id) const {
        const auto found = byBlock.find(id);
        return found == byBlock.end() ? std::span<const Node *const>() : found->second;
    }

    std::deque<Node> all;
    std::unordered_map<ValueId, Node *> byId;
    std::unordered_map<ValueId, std::vector<const Node *>> byBlock;
};

class CloneMatcher {
public:
    CloneMatcher(const Trace &trace, const Version &before, const Version &after,
                 const std::vector<const Version *> &sources, Copying copying)
        : trace_(trace), copying_(copying), isSpirv_(after.language == Language::Spirv) {
        std::unordered_set<ValueId> old;
        forEachInstruction(trace, before,
                           [&](const Instruction &instruction, ValueId) { old.insert(instruction.id); });
        copies_.add(trace, after, old);
        copies_.linkUsers();
        for (const Version *source : sources)
            originals_.add(trace, *source);
        originals_.linkUsers();
        for (const Node &original : originals_.all)
            buckets_[keyOf(original, original.position)].push_back(&original);
    }

    std::unordered_map<ValueId, CloneSource> match() {
        // The clearest matches come first, since a wrong one would mislead its neighbours.
        constexpr int mostSweeps = 12;
        for (const int margin : {3 * strong, 2 * strong, strong}) {
            bool hasProgressed = true;
            for (int sweep = 0; sweep < mostSweeps && std::exchange(hasProgressed, false); ++sweep) {
                for (Node &copy : copies_.all)
                    hasProgressed |= tryToMatch(copy, margin);
                for (Node &copy : copies_.all | std::views::reverse)
                    hasProgressed |= tryToMatch(copy, margin);
            }
        }
        std::unordered_map<ValueId, CloneSource> sources;
        for (const Node &copy : copies_.all)
            if (copy.original)
                sources[copy.instruction->id] = {copy.original->function, copy.original->instruction->id};
        return sources;
    }

private:
    /// The weights of evidence.
    static constexpr int weak = 1;
    static constexpr int strong = 3;
    /// How many instructions in a row a pass may have simplified away while it copied.
    static constexpr int longestGap = 4;
    /// Of more candidates than this, only those that a match points to are scored.
    static constexpr std::size_t fewCandidates = 24;

    [[nodiscard]] std::uint64_t keyOf(const Node &node, std::uint64_t position) const {
        const std::string_view name = isSpirv_ ? std::string_view() : trace_[node.instruction->name];
        return Hash().add(node.opcode).add(name.substr(0, name.find('.'))).add(position).value();
    }

    [[nodiscard]] const std::string &textOf(const Node &node) const {
        return trace_[node.instruction->lineTemplate].text;
    }

    /// Returns the opcode and the type of a load or store, and nothing for other instructions.
    [[nodiscard]] std::string_view accessOf(const Node &node) const {
        const std::string_view text =
            node.opcode == "load" || node.opcode == "store" ? operationIn(textOf(node)) : "";
        return text.substr(0, text.find_first_of(" ,", node.opcode.size() + 1));
    }

    [[nodiscard]] bool fits(const Node &copy, const Node &original) const {
        // Cloning may replace a local with a global or a constant, but never the other way round.
        const auto isKept = [&](ValueId global) { return std::ranges::count(copy.globals, global) > 0; };
        if (copy.opcode != original.opcode || copy.locals.size() > original.locals.size() ||
            !std::ranges::all_of(original.globals, isKept))
            return false;
        if (isSpirv_) // SPIR-V passes clone the text exactly.
            return textOf(copy) == textOf(original);
        return derives(trace_[copy.instruction->name], trace_[original.instruction->name], copying_) &&
               (original.position == 0 || original.position == copy.position) &&
               accessOf(copy) == accessOf(original) &&
               (copy.opcode != "br" ||
                textOf(copy).starts_with("  br label") == textOf(original).starts_with("  br label"));
    }

    /// Returns true for what these passes also create from scratch, to connect the cloned code.
    [[nodiscard]] bool mayBeGlue(const Node &copy) const {
        static constexpr std::array glue = {"br",
                                            "OpBranch",
                                            "OpBranchConditional",
                                            "OpSelectionMerge",
                                            "OpLoopMerge",
                                            "OpLoad",
                                            "OpStore",
                                            "OpVariable",
                                            "OpPhi",
                                            "OpUndef"};
        const auto isIntrinsic = [&](ValueId global) {
            return trace_.nameAt(global, lastStep).starts_with("llvm.");
        };
        return std::ranges::count(glue, copy.opcode) > 0 || std::ranges::any_of(copy.globals, isIntrinsic);
    }

    [[nodiscard]] int scoreOfOperand(ValueId used, ValueId expected) const {
        if (used == expected)
            return weak;
        if (const Node *source = originals_.find(expected)) {
            const Node *operand = copies_.find(used);
            if (operand && !operand->original)
                return 0;
            // A phi or a call may have been replaced by any value.
            const bool isReplaceable = source->opcode == "phi" || source->opcode == "call";
            return operand && operand->original == source ? strong : isReplaceable ? 0 : -strong;
        }
        int score = 0;
        if (!originals_.inBlock(expected).empty())
            for (const Node *member : copies_.inBlock(used))
                if (member->original) {
                    if (member->original->block == expected)
                        return strong;
                    score = -strong;
                }
        return score;
    }

    /// `step` leads to the instruction before, or to the one after.
    [[nodiscard]] static int scoreOfNeighbour(const Node &copy, const Node &original,
                                              const Node *Node::*step) {
        const Node *wanted = copy.*step ? (copy.*step)->original : nullptr;
        const Node *near = original.*step;
        for (int gap = 0; wanted && near && gap <= longestGap; ++gap, near = near->*step)
            if (near == wanted)
                return gap == 0 ? strong : weak;
        // Otherwise blocks were joined, or a call was inlined in between.
        return wanted && original.*step && (original.*step)->opcode != "call" ? -weak : 0;
    }

    /// Adds up what the matches so far say for and against the original.
    [[nodiscard]] int scoreOf(const Node &copy, const Node &original) const {
        int score =
            scoreOfNeighbour(copy, original, &Node::before) + scoreOfNeighbour(copy, original, &Node::after);
        if (textOf(copy) != textOf(original))
            score -= copy.locals.size() == original.locals.size() ? strong : weak;
        for (std::size_t i = 0; i < copy.locals.size() && copy.locals.size() == original.locals.size(); ++i)
            score += scoreOfOperand(copy.locals[i], original.locals[i]);
        for (const Node *user : std::span(copy.users).first(std::min(copy.users.size(), fewCandidates)))
            if (user->original && std::ranges::count(user->original->locals, original.instruction->id) > 0) {
                const auto slot =
                    std::ranges::find(user->locals, copy.instruction->id) - user->locals.begin();
                const bool isElsewhere = user->locals.size() == user->original->locals.size() &&
                                         user->original->locals[slot] != original.instruction->id;
                return score + (isElsewhere ? 0 : strong) + scoreOfBlock(copy, original);
            }
        return score + scoreOfBlock(copy, original);
    }

    /// Scores a copy that starts a block. Its original should be in the target of the original branch.
    [[nodiscard]] int scoreOfBlock(const Node &copy, const Node &original) const {
        const auto known = blockOrigins_.find(copy.block);
        return !copy.opensBlock || known == blockOrigins_.end() ? 0
               : known->second != original.block                ? -weak
               : original.opensBlock                            ? strong
                                                                : weak;
    }

    /// Returns the originals that the matches around a copy point to.
    [[nodiscard]] std::vector<const Node *> proposalsFor(const Node &copy) const {
        std::vector<const Node *> proposals;
        const auto addRun = [&](const Node *near, const Node *Node::*step) {
            for (int gap = 0; near && gap <= longestGap; ++gap, near = near->*step)
                proposals.push_back(near);
        };
        if (copy.before && copy.before->original)
            addRun(copy.before->original->after, &Node::after);
        if (copy.after && copy.after->original)
            addRun(copy.after->original->before, &Node::before);
        if (const auto known = blockOrigins_.find(copy.block);
            copy.opensBlock && known != blockOrigins_.end())
            addRun(originals_.inBlock(known->second).front(), &Node::after);
        for (const ValueId local : copy.locals)
            if (const Node *operand = copies_.find(local); operand && operand->original)
                proposals.insert(proposals.end(), operand->original->users.begin(),
                                 operand->original->users.end());
        for (const Node *user : std::span(copy.users).first(std::min(copy.users.size(), fewCandidates)))
            for (const ValueId local :
                 user->original ? std::span(user->original->locals) : std::span<const ValueId>())
                if (const Node *operand = originals_.find(local))
                    proposals.push_back(operand);
        return proposals;
    }

    /// Matches the copy if one original outscores all others by the margin. Returns true for a new match.
    bool tryToMatch(Node &copy, int margin) {
        if (copy.original)
            return false;
        std::vector<const Node *> candidates;
        bool hasUnscored = false;
        for (const std::uint64_t position : {copy.position, std::uint64_t{0}})
            if (const auto bucket = buckets_.find(keyOf(copy, position)); bucket != buckets_.end()) {
                hasUnscored |= bucket->second.size() > fewCandidates;
                if (bucket->second.size() <= fewCandidates)
                    candidates.insert(candidates.end(), bucket->second.begin(), bucket->second.end());
            }
        if (hasUnscored)
            std::ranges::copy(proposalsFor(copy), std::back_inserter(candidates));

        // Glue, and code without a name or a location, is no copy unless there is evidence for that.
        const bool isGlue = mayBeGlue(copy);
        const bool isIdentified =
            !isGlue && (isSpirv_ || copy.instruction->name != TextId::Empty || copy.position != 0);
        int best = hasUnscored || !isIdentified ? 0 : -4 * strong;
        int second = best;
        const Node *bestCandidate = nullptr;
        for (const Node *candidate : candidates) {
            if (candidate == bestCandidate || !fits(copy, *candidate))
                continue;
            const int score = scoreOf(copy, *candidate);
            second = std::max(second, std::min(best, score));
            if (score > best)
                std::tie(best, bestCandidate) = std::pair(score, candidate);
        }
        if (!bestCandidate || best - second < margin)
            return false;
        // Unrolling joins and retargets blocks, so the target of a bare jump says little about its original.
        if (copying_ == Copying::Loop && copy.position == 0 && textOf(copy).starts_with("  br label") &&
            (!copy.before || !copy.before->original || copy.before->original != bestCandidate->before))
            return false;
        copy.original = bestCandidate;
        for (std::size_t i = 0; i < copy.locals.size() && copy.locals.size() == bestCandidate->locals.size();
             ++i)
            if (!copy.after && !originals_.inBlock(bestCandidate->locals[i]).empty())
                blockOrigins_.try_emplace(copy.locals[i], bestCandidate->locals[i]);
        return true;
    }

    const Trace &trace_;
    Copying copying_;
    bool isSpirv_;
    Nodes copies_;
    Nodes originals_;
    std::unordered_map<std::uint64_t, std::vector<const Node *>> buckets_;
    std::unordered_map<ValueId, ValueId> blockOrigins_; ///< For the targets of matched branches.
};

} // namespace

std::vector<const Version *> inlinedInto(const Trace &trace, ValueId caller, StepIndex step) {
    const Version *before = trace.versionAt(caller, previous(step));
    const Version *after = trace.versionAt(caller, step);
    if (!before || !after || copyingOf(trace, step) != Copying::Inlining)
        return {};
    std::map<ValueId, std::int64_t> missing;
    const auto count = [&](const Version &version, std::int64_t times) {
        forEachInstruction(trace, version, [&](const Instruction &instruction, ValueId) {
            for (const ValueId global : operandsOf(trace, instruction, Placeholder::Kind::Global))
                missing[global] += times;
        });
    };
    count(*before, 1);
    count(*after, -1);
    // A pass that folds branches while it copies leaves out calls, so its remarks count too.
    std::unordered_set<std::string_view> reported;
    for (const Remark &remark : trace.outputOf(step).remarks)
        if (remark.kind == Remark::Kind::Passed && remark.functionId == caller)
            reported.insert(argumentOf(trace, remark, "Callee"));
    // Recursion would loop forever, so after a few rounds a function counts as inlined without limit.
    constexpr int maxRounds = 4;
    constexpr std::int64_t unlimited = 1 << 24;
    std::map<ValueId, int> rounds;
    std::vector<const Version *> inlined;
    for (bool more = true; std::exchange(more, false);)
        for (auto &[id, times] : missing) {
            const Version *callee = trace.versionAt(id, previous(step));
            if (!callee || callee->blocks.empty() || rounds[id] == maxRounds ||
                (reported.empty() ? times <= 0 : rounds[id] > 0 || !reported.contains(trace[callee->name])))
                continue;
            if (rounds[id]++ == 0)
                inlined.push_back(callee);
            const std::int64_t copies = std::min(std::exchange(times, 0), unlimited);
            count(*callee, rounds[id] == maxRounds ? unlimited : copies);
            more = true;
        }
    return inlined;
}

std::unordered_map<ValueId, CloneSource> cloneSourcesOf(const Trace &trace, ValueId function,
                                                        StepIndex step) {
    const Version *before = trace.versionAt(function, previous(step));
    const Version *after = trace.versionAt(function, step);
    const Copying copying = copyingOf(trace, step);
    if (!before || !after || copying == Copying::None || isMachineCode(after->language) ||
        after->language == Language::Mlir)
        return {};
    const std::vector<const Version *> sources =
        copying == Copying::Loop ? std::vector{before} : inlinedInto(trace, function, step);
    return CloneMatcher(trace, *before, *after, sources, copying).match();
}

} // namespace irscope
