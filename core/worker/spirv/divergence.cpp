#include "worker/spirv/divergence.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <set>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using spv::StorageClass;
using Id = Declarations::Id;

bool isConditionalBranch(const Statement &statement) {
    return statement.opcode == OpBranchConditional || statement.opcode == OpSwitch;
}

bool isSameInSubgroup(spv::BuiltIn builtIn) {
    using enum spv::BuiltIn;
    return llvm::is_contained({WorkgroupId, NumWorkgroups, WorkgroupSize, EnqueuedWorkgroupSize, GlobalSize,
                               GlobalOffset, WorkDim, SubgroupSize, SubgroupMaxSize, NumSubgroups, SubgroupId,
                               DrawIndex, BaseVertex, BaseInstance, DeviceIndex, LaunchSizeKHR},
                              builtIn);
}

/// Returns true for a variable outside functions of which each invocation has its own.
bool isPerInvocation(const Statement &variable, const Declarations &module) {
    using enum StorageClass;
    if (const auto builtIn = module.decoration(variable.result, spv::Decoration::BuiltIn))
        return !isSameInSubgroup(spv::BuiltIn{*builtIn});
    return !llvm::is_contained({UniformConstant, Uniform, Workgroup, CrossWorkgroup, Function, PushConstant,
                                StorageBuffer, TaskPayloadWorkgroupEXT},
                               StorageClass{variable[0]});
}

bool isGroupOperation(spv::Op opcode) {
    return (opcode >= OpGroupNonUniformElect && opcode <= OpGroupNonUniformQuadSwap) ||
           (opcode >= OpGroupAll && opcode <= OpGroupSMax);
}

/// Returns true if the result is the same in the whole subgroup, whatever the operands are.
bool isAlwaysUniform(const Statement &statement) {
    const spv::Op opcode = statement.opcode;
    if (opcode == OpGroupNonUniformBallotBitCount)
        return false;
    if ((opcode >= OpGroupNonUniformIAdd && opcode <= OpGroupNonUniformLogicalXor) ||
        (opcode >= OpGroupIAdd && opcode <= OpGroupSMax))
        return spv::GroupOperation{statement[1]} == spv::GroupOperation::Reduce;
    return (opcode >= OpGroupNonUniformAll && opcode <= OpGroupNonUniformBallot) ||
           (opcode >= OpGroupAll && opcode <= OpGroupBroadcast) ||
           (opcode >= OpSubgroupBallotKHR && opcode <= OpSubgroupAllEqualKHR);
}

bool isSource(const Statement &statement) {
    const spv::Op opcode = statement.opcode;
    if (opcode == OpGroupNonUniformBallotBitCount)
        return spv::GroupOperation{statement[1]} != spv::GroupOperation::Reduce;
    // These only read their operand.
    if (opcode >= OpGroupNonUniformBallotBitExtract && opcode <= OpGroupNonUniformShuffleDown)
        return false;
    return isAtomic(statement) || (isGroupOperation(opcode) && !isAlwaysUniform(statement)) ||
           llvm::is_contained(
               {OpFunctionCall, OpIsHelperInvocationEXT, OpReadClockKHR, OpReportIntersectionKHR}, opcode);
}

class Analysis {
public:
    Analysis(const Declarations &module, std::span<const Statement> function)
        : module_(module), function_(function), users_(function.size()), blockOf_(function.size(), none),
          isDivergent_(function.size()) {}

    std::vector<Id> run() {
        findBlocks();
        findSources();
        while (!worklist_.empty()) {
            const std::size_t at = worklist_.pop_back_val();
            for (const std::size_t user : users_[at])
                mark(user);
            const Statement &statement = function_[at];
            if (isConditionalBranch(statement) && blockOf_[at] != none)
                followBranch(blockOf_[at]);
            for (const std::size_t variable : variablesWrittenBy(statement))
                mark(variable);
        }
        std::ranges::sort(found_);
        return found_;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    struct Block {
        std::size_t begin = 0; ///< The positions of its label, and of the statement after its last.
        std::size_t end = 0;
        llvm::SmallVector<Id, 2> successors;
        Id merge = 0;
        Id continueTarget = 0;
    };

    /// Returns the position of a value's definition in the function, or `none`.
    [[nodiscard]] std::size_t positionOf(Id id) const {
        const Statement &definition = module_[id];
        const bool isOwn =
            definition.result != 0 && &definition >= function_.data() && &definition <= &function_.back();
        return isOwn ? &definition - function_.data() : none;
    }

    [[nodiscard]] std::size_t blockNamed(Id label) const {
        const std::size_t position = positionOf(label);
        return position == none ? none : blockOf_[position];
    }

    void setBlocks(std::vector<Block> blocks) {
        blocks_ = std::move(blocks);
        std::ranges::fill(blockOf_, none);
        for (const auto &[index, block] : llvm::enumerate(blocks_))
            std::fill(&blockOf_[block.begin], blockOf_.data() + block.end, index);
    }

    void findBlocks() {
        std::vector<Block> blocks;
        for (const auto &[at, statement] : llvm::enumerate(function_)) {
            if (statement.opcode == OpLabel)
                blocks.push_back({at});
            if (blocks.empty())
                continue;
            Block &block = blocks.back();
            block.end = at + 1;
            if (statement.opcode == OpSelectionMerge || statement.opcode == OpLoopMerge) {
                block.merge = statement[0];
                block.continueTarget = statement.opcode == OpLoopMerge ? statement[1] : 0;
            } else if (statement.opcode == OpBranch || isConditionalBranch(statement)) {
                for (const Statement::IdRef &target :
                     llvm::drop_begin(statement.ids(), statement.opcode != OpBranch))
                    block.successors.push_back(target.id);
            }
        }
        setBlocks(std::move(blocks));
        setBlocks(inStructuredOrder());
    }

    /// Returns the reachable blocks so that only back edges lead backwards, and each loop is in one piece.
    [[nodiscard]] std::vector<Block> inStructuredOrder() const {
        std::vector<Block> order;
        std::vector<bool> isSeen(blocks_.size());
        // The second element says that all that the block leads to is in `order`.
        std::vector<std::pair<std::size_t, bool>> stack;
        if (!blocks_.empty())
            stack.emplace_back(0, false);
        while (!stack.empty()) {
            const auto [index, isDone] = stack.back();
            stack.pop_back();
            if (isDone)
                order.push_back(blocks_[index]);
            if (index == none || isSeen[index])
                continue;
            isSeen[index] = true;
            stack.emplace_back(index, true);
            for (const Id successor : blocks_[index].successors)
                stack.emplace_back(blockNamed(successor), false);
            stack.emplace_back(blockNamed(blocks_[index].continueTarget), false);
            stack.emplace_back(blockNamed(blocks_[index].merge), false);
        }
        std::ranges::reverse(order);
        return order;
    }

    void findSources() {
        const bool isEntryPoint = llvm::any_of(module_.globals(), [&](const Statement &global) {
            return global.opcode == OpEntryPoint && global[1] == function_.front().result;
        });
        for (const auto &[at, statement] : llvm::enumerate(function_)) {
            if (statement.isNonSemantic() || isAlwaysUniform(statement))
                continue;
            if (isSource(statement) || (statement.opcode == OpFunctionParameter && !isEntryPoint))
                mark(at);
            for (const Statement::IdRef &ref : statement.ids()) {
                if (const std::size_t position = positionOf(ref.id); position != none)
                    users_[position].push_back(at);
                else if (const Statement &global = module_[ref.id];
                         global.opcode == OpVariable && isPerInvocation(global, module_))
                    mark(at);
            }
        }
    }

    /// Any instruction may write through a pointer, unless it only loads or indexes.
    [[nodiscard]] llvm::SmallVector<std::size_t, 1> variablesWrittenBy(const Statement &statement) const {
        llvm::SmallVector<std::size_t, 1> variables;
        if (statement.opcode == OpLoad || isAccessChain(statement) || statement.isNonSemantic())
            return variables;
        for (const Statement::IdRef &ref : statement.ids())
            if (module_.pointsInto(ref.id, StorageClass::Function))
                if (const std::size_t position = positionOf(module_.baseOf(ref.id).result); position != none)
                    variables.push_back(position);
        return variables;
    }

    void mark(std::size_t at) {
        if (!isDivergent_[at])
            worklist_.push_back(at);
        isDivergent_[at] = true;
    }

    /// Walks the paths from a divergent branch until they have met again, and marks what depends on the path.
    void followBranch(std::size_t branch) {
        std::map<std::size_t, std::size_t> frontier; // Each block, with the path that reaches it.
        for (const Id successor : blocks_[branch].successors)
            frontier.emplace(blockNamed(successor), blockNamed(successor));
        frontier.erase(none);
        if (frontier.size() < 2)
            return;
        found_.push_back(function_[blocks_[branch].begin].result);
        if (budget_ <= 0)
            return markAllJoins();
        std::set<std::size_t> region;
        const auto reach = [&](std::size_t from, std::size_t to, std::size_t path) {
            // Invocations leave this loop in different iterations.
            if (to <= from) {
                if (to > branch)
                    return;
                for (std::size_t block = to; block <= from; ++block)
                    region.insert(block);
                to = blockNamed(blocks_[to].merge);
            }
            if (to == none || to <= from)
                return;
            if (const auto [known, isNew] = frontier.emplace(to, path); !isNew && known->second != path) {
                known->second = blocks_.size() + to;
                markPhisOf(to);
            }
        };
        while (!frontier.empty() && frontier.begin()->first <= branch) {
            const auto header = frontier.extract(frontier.begin());
            reach(branch, header.key(), header.mapped());
        }
        while (frontier.size() > 1) {
            const auto next = frontier.extract(frontier.begin());
            region.insert(next.key());
            for (const Id successor : blocks_[next.key()].successors)
                reach(next.key(), blockNamed(successor), next.mapped());
        }
        markUsesOutside(region);
    }

    /// Marks every phi and variable as divergent. After that, no branch needs to be followed.
    void markAllJoins() {
        for (std::size_t at = 0; !hasMarkedAll_ && at < function_.size(); ++at)
            if (function_[at].opcode == OpPhi || function_[at].opcode == OpVariable)
                mark(at);
        hasMarkedAll_ = true;
    }

    void markPhisOf(std::size_t block) {
        for (std::size_t at = blocks_[block].begin; at < blocks_[block].end; ++at) {
            const Statement &phi = function_[at];
            for (std::size_t i = 2; phi.opcode == OpPhi && i < phi.operands().size(); i += 2)
                if (phi[i] != phi[0])
                    mark(at);
        }
    }

    /// Outside the region, its values and the variables that it writes depend on the path that was taken.
    void markUsesOutside(const std::set<std::size_t> &region) {
        const auto isOutside = [&](std::size_t user) { return !region.contains(blockOf_[user]); };
        std::set<std::size_t> defined;
        for (const std::size_t block : region)
            for (std::size_t at = blocks_[block].begin + 1; at < blocks_[block].end; ++at) {
                defined.insert(at);
                for (const std::size_t variable : variablesWrittenBy(function_[at]))
                    defined.insert(variable);
            }
        for (const std::size_t at : defined) {
            budget_ -= 1 + std::ssize(users_[at]);
            for (const std::size_t user : users_[at])
                // A store that comes before the region, such as that of a loop's counter, reads nothing.
                if (isOutside(user) &&
                    (function_[user].opcode != OpStore || positionOf(function_[user][0]) != at))
                    mark(user);
        }
    }

    const Declarations &module_;
    std::span<const Statement> function_;
    std::vector<Block> blocks_;
    // These are indexed by position in the function.
    std::vector<llvm::SmallVector<std::size_t, 2>> users_;
    std::vector<std::size_t> blockOf_;
    std::vector<bool> isDivergent_;
    llvm::SmallVector<std::size_t> worklist_;
    std::vector<Id> found_;
    /// Regions overlap, so a loop with very many divergent exits would take quadratic time.
    std::ptrdiff_t budget_ = 64 * std::ssize(function_);
    bool hasMarkedAll_ = false;
};

} // namespace

std::vector<Id> divergentBlocksOf(const Declarations &module, std::span<const Statement> function) {
    return llvm::any_of(function, isConditionalBranch) ? Analysis(module, function).run() : std::vector<Id>();
}

} // namespace irscope::spirv
