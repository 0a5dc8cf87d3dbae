#include "worker/llvm/record/metadata_edits.h"

#include "worker/llvm/record/describe.h"

namespace irscope {
namespace {

std::uint64_t hashOf(const llvm::MDNode &node, bool namesGlobals) {
    ChangeHashSink sink;
    sink.word(node.isDistinct());
    // Unlike the sink's, these multiplications do not wait for each other. A subprogram has 13 operands.
    std::uint64_t sum = 0;
    for (const auto [position, operand] : llvm::enumerate(node.operands()))
        sum += Hash().add(position).add(operand.get()).value();
    sink.word(sum);
    if (namesGlobals)
        outOfLine(sink, [&node](ChangeHashSink &own) {
            for (const llvm::MDOperand &operand : node.operands())
                describeMetadata(operand.get(), own);
        });
    // These fields are not operands, and LLVM has setters for them.
    if (const auto *subprogram = llvm::dyn_cast<llvm::DISubprogram>(&node))
        sink.word(subprogram->getScopeLine());
    else if (const auto *unit = llvm::dyn_cast<llvm::DICompileUnit>(&node))
        sink.word(unit->getDWOId() ^ unit->getSplitDebugInlining());
    return sink.hash.value();
}

} // namespace

bool MetadataEdits::remember(const llvm::MDNode &node, AnnotationId id, TemplateId lineTemplate,
                             llvm::ArrayRef<std::uint32_t> operands, bool namesGlobals) {
    // LLVM may free a node that is not resolved. Most nodes are uniqued locations, which passes replace.
    if (!node.isResolved() || (llvm::isa<llvm::DILocation>(node) && node.isUniqued()))
        return true;
    Hash definition = Hash().add(number(lineTemplate));
    for (const std::uint32_t operand : operands)
        definition.add(operand);
    const auto [position, isNew] = positions_.try_emplace(&node, nodes_.size());
    Node &known = isNew ? nodes_.emplace_back(Node{&node, id}) : nodes_[position->second];
    if (namesGlobals && !std::exchange(known.namesGlobals, true))
        namingGlobals_.push_back(position->second);
    known.hash = hashOf(node, known.namesGlobals);
    return std::exchange(known.definition, definition.value()) != definition.value();
}

void MetadataEdits::check(const Node &node) {
    if (node.hash != hashOf(*node.address, node.namesGlobals))
        suspects.push_back(node);
}

void MetadataEdits::check(const llvm::MDNode *node) {
    if (const auto position = positions_.find(node); position != positions_.end())
        check(nodes_[position->second]);
}

void MetadataEdits::checkAll() {
    constexpr std::size_t ahead = 12;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        // A node's operands lie just before it.
        const char *later =
            reinterpret_cast<const char *>(nodes_[std::min(i + ahead, nodes_.size() - 1)].address);
        for (const int offset : {-128, -64, 0})
            __builtin_prefetch(later + offset);
        check(nodes_[i]);
    }
}

void MetadataEdits::checkThoseNamingGlobals() {
    for (const std::uint32_t position : namingGlobals_)
        check(nodes_[position]);
}

void MetadataEdits::suspectUsersOf(const llvm::Metadata *operand) {
    for (const std::uint32_t position : namingGlobals_)
        if (llvm::is_contained(nodes_[position].address->operands(), operand))
            suspects.push_back(nodes_[position]);
}

} // namespace irscope
