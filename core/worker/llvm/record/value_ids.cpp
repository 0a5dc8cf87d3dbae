#include "worker/llvm/record/value_ids.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>

namespace irscope {

class ValueIds::Handle final : public llvm::CallbackVH {
public:
    Handle(const llvm::Value *value, ValueIds &table) : CallbackVH(value), table_(table) {}
    void deleted() override { table_.forget(getValPtr()); }
    void allUsesReplacedWith(llvm::Value *by) override {
        // LLVM replaces the uses of a value with poison just before it deletes the value.
        if (llvm::isa<llvm::Instruction, llvm::Argument>(getValPtr()) && !llvm::isa<llvm::PoisonValue>(by))
            table_.replacements_.emplace_back(table_.entry(getValPtr()).id, by);
    }

private:
    ValueIds &table_;
};

ValueIds::ValueIds(Tables &tables, TemplatePrinter &printer) : tables_(tables), printer_(printer) {}

ValueIds::~ValueIds() = default;

ValueIds::Entry &ValueIds::entry(const llvm::Value *value) {
    Entry &known = entries_[value];
    if (!known.handle)
        known.handle = std::make_unique<Handle>(value, *this);
    return known;
}

void ValueIds::forget(const llvm::Value *value) {
    const auto known = entries_.find(value);
    if (GlobalState *state = known->second.state; state && state->value == value) {
        state->value = nullptr;
        state->replaced = membersChanged = true;
        deleted.push_back(state);
        printer_.deadFunctions.erase(value);
        if (!state->name.empty())
            deletedByName_[state->name] = state;
    } else if (state) {
        state->freed.insert(value);
        markDirty(*state);
    }
    entries_.erase(known);
}

void ValueIds::sendReplacements() {
    for (; !replacements_.empty(); replacements_.pop_front()) {
        const llvm::Value *by = replacements_.front().second;
        Replacement replacement{replacements_.front().first};
        if (const auto known = entries_.find(by); known != entries_.end()) {
            const Entry &other = known->second;
            replacement.by = other.state && other.state->value == by ? other.state->version.id : other.id;
        } else if (llvm::isa_and_nonnull<llvm::Constant>(by)) {
            TextId once{}; // Only ConstantData is never freed, so only its text is cached.
            TextId &text = llvm::isa<llvm::ConstantData>(by) ? constants_[by] : once;
            if (std::string printed; text == TextId::Empty) {
                llvm::raw_string_ostream stream(printed);
                by->printAsOperand(stream);
                text = tables_.intern(printed);
            }
            replacement.constant = text;
        }
        if (replacement.by != replacement.old &&
            (replacement.by != ValueId::None || replacement.constant != TextId::Empty))
            tables_.sink().send(replacement);
    }
}

void ValueIds::markDirty(GlobalState &state) {
    if (!std::exchange(state.dirty, true))
        dirtyGlobals.push_back(&state);
}

ValueId ValueIds::local(const llvm::Value *value, GlobalState *owner) {
    Entry &known = entry(value);
    if (known.id == ValueId::None)
        known.id = tables_.newId();
    if (owner)
        known.state = owner;
    return known.id;
}

ValueId ValueIds::knownId(const llvm::Value *local) const {
    const auto known = entries_.find(local);
    return known == entries_.end() ? ValueId::None : known->second.id;
}

const GlobalState *ValueIds::knownGlobal(const llvm::GlobalValue *global) const {
    const auto known = entries_.find(global);
    return known == entries_.end() ? nullptr : known->second.state;
}

void ValueIds::reserve(std::size_t values) {
    entries_.reserve(values);
}

void ValueIds::prepare(const llvm::Function &function) {
    llvm::SmallVector<const llvm::Value *, 256> values;
    for (const llvm::BasicBlock &block : function) {
        values.push_back(&block);
        llvm::append_range(values, llvm::make_pointer_range(block));
    }
    for (const llvm::Value *value : values)
        entries_.try_emplace(value);
    for (const llvm::Value *value : values)
        entry(value);
}

void ValueIds::reassign(const llvm::Value *value, ValueId id) {
    entry(value).id = id;
}

GlobalState &ValueIds::globalState(const llvm::GlobalValue &global) {
    Entry &known = entry(&global);
    if (known.state)
        return *known.state;
    const bool isFunction = llvm::isa<llvm::Function>(global);
    GlobalState *successor = deletedByName_.lookup(global.getName());
    if (successor && successor->replaced && !successor->value && successor->isFunction == isFunction) {
        known.state = successor;
    } else {
        known.state = &globals_.emplace_back();
        known.state->isFunction = isFunction;
        known.state->version.id = tables_.newId(global.getName());
    }
    known.state->value = &global;
    membersChanged = true;
    markDirty(*known.state);
    return *known.state;
}

AnnotationId ValueIds::annotation(OperandRef operandRef, ValueId user) {
    if (!operandRef.address)
        return AnnotationId::None;
    // A loop's node is distinct, so passes create a new one even for equal content. That is no change.
    AnnotationId *sameLoop = nullptr;
    if (operandRef.kind == OperandRef::Kind::LoopNode) {
        Hash content = Hash().add(number(user));
        for (const llvm::MDOperand &property : llvm::drop_begin(operandRef.node()->operands()))
            content.add(property.get());
        sameLoop = &loops_[content.value()];
    }
    AnnotationId &id = annotations_[operandRef.address];
    if (id == AnnotationId::None && sameLoop)
        id = *sameLoop;
    if (id == AnnotationId::None) {
        id = AnnotationId{++lastAnnotation_};
        undefined_.push_back(operandRef);
    }
    if (sameLoop)
        *sameLoop = id;
    return id;
}

std::uint32_t ValueIds::resolve(OperandRef operandRef, ValueId user, std::vector<GlobalState *> &named) {
    if (operandRef.kind != OperandRef::Kind::Value)
        return number(annotation(operandRef, user));
    if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(operandRef.value()))
        return number(named.emplace_back(&globalState(*global))->version.id);
    return number(local(operandRef.value()));
}

void ValueIds::defineAnnotations() {
    // First in, first out: a definition's position in the stream is its id.
    for (; !undefined_.empty(); undefined_.pop_front()) {
        std::vector<GlobalState *> named;
        const bool isAttributes = undefined_.front().kind == OperandRef::Kind::Attributes;
        OperandList operandRefs;
        Annotation definition{isAttributes, isAttributes ? groupCount_++ : nodeCount_++,
                              tables_.intern(printer_.define(undefined_.front(), operandRefs))};
        for (const OperandRef &operandRef : operandRefs.list())
            definition.operands.push_back(resolve(operandRef, ValueId::None, named));
        if (!isAttributes)
            metadata.remember(*undefined_.front().node(), AnnotationId{tables_.annotationCount() + 1},
                              definition.lineTemplate, definition.operands, !named.empty());
        tables_.add(std::move(definition));
    }
}

std::optional<Instruction> ValueIds::redefine(const MetadataEdits::Node &node) {
    OperandList operandRefs;
    LineTemplate definition = printer_.define(OperandRef::of(node.address), operandRefs);
    Instruction line;
    std::vector<GlobalState *> named;
    for (const OperandRef &operandRef : operandRefs.list())
        line.operands.push_back(resolve(operandRef, ValueId::None, named));
    if (!metadata.remember(*node.address, node.id, tables_.intern(definition), line.operands, !named.empty()))
        return std::nullopt;
    constexpr std::string_view equals = " = ";
    definition.text.insert(0, equals);
    for (Placeholder &placeholder : definition.placeholders)
        placeholder.offset += equals.size();
    definition.placeholders.insert(
        definition.placeholders.begin(),
        {0, Placeholder::Kind::Annotation, static_cast<std::uint32_t>(line.operands.size())});
    line.operands.push_back(number(node.id));
    line.lineTemplate = tables_.intern(std::move(definition));
    return line;
}

} // namespace irscope
