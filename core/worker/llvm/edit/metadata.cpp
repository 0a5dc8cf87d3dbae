#include "worker/llvm/edit/metadata.h"

#include "worker/llvm/edit/parsed_edit.h"
#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/template_printer.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace irscope {
namespace {

using Nodes = llvm::SmallVector<const llvm::MDNode *>;

struct NodeSink : HashingSink {
    Nodes nodes;

    void placeholder(OperandRef operandRef) {
        if (operandRef.address &&
            (operandRef.kind == OperandRef::Kind::Node || operandRef.kind == OperandRef::Kind::LoopNode))
            nodes.push_back(operandRef.node());
    }
};

Nodes nodesOf(const llvm::Instruction &instruction) {
    NodeSink sink;
    sink.placeholder(OperandRef::of(instruction.getDebugLoc().getAsMDNode()));
    describe(instruction, sink);
    for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
        describe(record, sink);
    return sink.nodes;
}

Nodes nodesOf(const llvm::Function &function) {
    NodeSink sink;
    describe(static_cast<const llvm::GlobalValue &>(function), sink);
    return sink.nodes;
}

/// Grows a one-to-one map from parsed nodes to live ones, under which both graphs are the same.
class NodeMatcher {
public:
    explicit NodeMatcher(const llvm::Module &module) : printer_(module) {}

    void assume(const llvm::MDNode *parsed, const llvm::MDNode *live) {
        partners[parsed] = live;
        taken_.insert(live);
    }

    [[nodiscard]] bool isTaken(const llvm::MDNode *live) const { return taken_.contains(live); }

    void matchAny(const Nodes &parsed, const Nodes &live) {
        for (const llvm::MDNode *node : parsed)
            for (const auto *other = live.begin(); other != live.end() && !partners.contains(node); ++other)
                match(node, *other);
    }

    llvm::DenseMap<const llvm::MDNode *, const llvm::MDNode *> partners;

private:
    using Pair = std::pair<const llvm::MDNode *, const llvm::MDNode *>;

    /// Matches the two nodes and all nodes that they reach. If any pair differs, nothing is matched.
    void match(const llvm::MDNode *parsed, const llvm::MDNode *live) {
        std::vector<Pair> pending = {{parsed, live}};
        std::vector<Pair> assumed;
        for (std::size_t i = 0; i < pending.size(); ++i) {
            const Pair pair = pending[i];
            const llvm::MDNode *partner = partners.lookup(pair.first);
            if (partner == pair.second)
                continue;
            if (partner || taken_.contains(pair.second) || differing_.contains(pair) ||
                !expand(pair, pending)) {
                for (const Pair &wrong : assumed) {
                    partners.erase(wrong.first);
                    taken_.erase(wrong.second);
                }
                differing_.insert(pending.front());
                return;
            }
            assume(pair.first, pair.second);
            assumed.push_back(pair);
        }
    }

    /// Returns true if the two nodes are equal apart from their operand nodes, which are added to `pending`.
    bool expand(Pair pair, std::vector<Pair> &pending) {
        if (pair.first == pair.second)
            return true;
        if (pair.first->getMetadataID() != pair.second->getMetadataID())
            return false;
        // The text leaves out a unit's lists, which lead to all of the module's debug information.
        if (const auto *unit = llvm::dyn_cast<llvm::DICompileUnit>(pair.first))
            return unit->getRawFile() == llvm::cast<llvm::DICompileUnit>(pair.second)->getRawFile();
        OperandList ofParsed;
        OperandList ofLive;
        const LineTemplate parsed = printer_.define(OperandRef::of(pair.first), ofParsed);
        const LineTemplate live = printer_.define(OperandRef::of(pair.second), ofLive);
        const auto samePlaceholder = [](const Placeholder &a, const Placeholder &b) {
            return a.offset == b.offset && a.kind == b.kind && a.operand == b.operand;
        };
        if (parsed.text != live.text ||
            !std::ranges::equal(parsed.placeholders, live.placeholders, samePlaceholder))
            return false;
        for (const auto [a, b] : llvm::zip(ofParsed.list(), ofLive.list())) {
            if (a.kind != OperandRef::Kind::Value)
                pending.emplace_back(a.node(), b.node());
            else if (a.address != b.address)
                return false;
        }
        return true;
    }

    TemplatePrinter printer_;
    llvm::DenseSet<const llvm::MDNode *> taken_;
    llvm::DenseSet<Pair> differing_;
};

const llvm::DICompileUnit *unitOf(const llvm::Function &function) {
    return function.getSubprogram()
               ? llvm::dyn_cast_or_null<llvm::DICompileUnit>(function.getSubprogram()->getRawUnit())
               : nullptr;
}

/// Takes what the parser has appended off the module's named metadata, and returns it.
std::vector<std::pair<llvm::NamedMDNode *, llvm::MDNode *>> takeAppended(llvm::Module &module,
                                                                         const NamedMetadataSizes &sizes) {
    std::vector<std::pair<llvm::NamedMDNode *, llvm::MDNode *>> appended;
    for (llvm::NamedMDNode &list : module.named_metadata()) {
        const std::vector<llvm::MDNode *> operands(list.op_begin(), list.op_end());
        list.clearOperands();
        for (const auto [index, node] : llvm::enumerate(operands)) {
            if (index < sizes.lookup(&list))
                list.addOperand(node);
            else
                appended.emplace_back(&list, node);
        }
    }
    return appended;
}

/// Guesses the unit of the module that a unit of the text stands for, when no matched node leads to it.
/// Linked modules can have several units of one file. No unit has the file if the source, and so its
/// checksum, changed.
const llvm::MDNode *guessUnit(const llvm::DICompileUnit &parsed, const llvm::Function &live,
                              const NodeMatcher &matcher) {
    const llvm::NamedMDNode *units = live.getParent()->getNamedMetadata("llvm.dbg.cu");
    if (!units || units->getNumOperands() == 0)
        return nullptr;
    const auto likeness = [&](const llvm::MDNode *node) {
        const auto &unit = llvm::cast<llvm::DICompileUnit>(*node);
        return std::tuple(
            unit.getRawFile() == parsed.getRawFile(), unit.getFilename() == parsed.getFilename(),
            unit.getRawProducer() == parsed.getRawProducer(), unit.getRawFlags() == parsed.getRawFlags(),
            unit.getEmissionKind() == parsed.getEmissionKind(), !matcher.isTaken(node), node == unitOf(live));
    };
    return *llvm::max_element(units->operands(), [&](const llvm::MDNode *a, const llvm::MDNode *b) {
        return likeness(a) < likeness(b);
    });
}

} // namespace

NamedMetadataSizes namedMetadataSizes(const llvm::Module &module) {
    NamedMetadataSizes sizes;
    for (const llvm::NamedMDNode &list : module.named_metadata())
        sizes[&list] = list.getNumOperands();
    return sizes;
}

AssignmentPairs reuseLiveMetadata(const ParsedEdit &edit, llvm::Function &live, const ValueMatching &matching,
                                  const NamedMetadataSizes &sizes) {
    llvm::Module &module = *live.getParent();
    auto appended = takeAppended(module, sizes);
    NodeMatcher matcher(module);
    if (unitOf(edit.function()) && unitOf(live))
        matcher.assume(unitOf(edit.function()), unitOf(live));
    matcher.matchAny(nodesOf(edit.function()), nodesOf(live));
    for (const llvm::Instruction &instruction : llvm::instructions(edit.function()))
        if (const llvm::Value *partner = matching.lookup(&instruction))
            matcher.matchAny(nodesOf(instruction), nodesOf(llvm::cast<llvm::Instruction>(*partner)));
    for (llvm::MDNode *node : edit.nodes()) {
        const auto *unit = llvm::dyn_cast_or_null<llvm::DICompileUnit>(node);
        if (!unit || matcher.partners.contains(unit))
            continue;
        if (const llvm::MDNode *partner = guessUnit(*unit, live, matcher))
            matcher.assume(unit, partner);
        else
            appended.emplace_back(module.getOrInsertNamedMetadata("llvm.dbg.cu"), node);
    }

    llvm::ValueToValueMapTy map;
    AssignmentPairs assignments;
    for (const auto [parsed, partner] : matcher.partners) {
        auto *kept = const_cast<llvm::MDNode *>(partner);
        if (auto *id = llvm::dyn_cast<llvm::DIAssignID>(const_cast<llvm::MDNode *>(parsed)))
            assignments.emplace_back(id, llvm::cast<llvm::DIAssignID>(kept));
        else
            map.MD()[parsed].reset(kept);
    }
    llvm::ValueMapper mapper(map, llvm::RF_IgnoreMissingLocals | llvm::RF_ReuseAndMutateDistinctMDs);
    mapper.remapFunction(edit.function());
    for (llvm::GlobalValue *global : edit.additions()) {
        if (auto *function = llvm::dyn_cast<llvm::Function>(global))
            mapper.remapFunction(*function);
        else if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(global))
            mapper.remapGlobalObjectMetadata(*variable);
    }
    for (const auto &[list, node] : appended)
        if (llvm::MDNode *mapped = mapper.mapMDNode(*node); !llvm::is_contained(list->operands(), mapped))
            list->addOperand(mapped);
    return assignments;
}

void reuseLiveAssignments(const AssignmentPairs &assignments) {
    for (const auto &[parsed, live] : assignments)
        llvm::at::RAUW(parsed, live);
}

} // namespace irscope
