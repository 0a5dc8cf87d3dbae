#include "worker/llvm/record/template_printer.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/record/describe.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ScopedPrinter.h>

#include <map>

namespace irscope {
namespace {

std::string quoted(llvm::StringRef text) {
    std::string escaped;
    llvm::raw_string_ostream stream(escaped);
    llvm::printEscapedString(text, stream);
    return '"' + escaped + '"';
}

/// Names a stand-in, also in a context that discards the names of local values, as rustc's does.
llvm::Value *withName(llvm::Value *standIn, const std::string &name) {
    llvm::LLVMContext &context = standIn->getContext();
    const bool discards = context.shouldDiscardValueNames();
    context.setDiscardValueNames(false);
    standIn->setName(name);
    context.setDiscardValueNames(discards);
    return standIn;
}

/// Prints the name of named metadata or of an attachment kind. LLVM escapes it, and uses no quotes.
std::string metadataName(llvm::StringRef name) {
    std::string text = "!";
    for (const char c : name)
        if (llvm::isAlpha(c) || llvm::StringRef("-$._").contains(c) || (llvm::isDigit(c) && text.size() > 1))
            text += c;
        else
            text += '\\' + llvm::toHex(llvm::StringRef(&c, 1));
    return text;
}

/// Returns a copy of a global that is in no module. A function definition gets only one empty block. Globals
/// have no virtual destructor; a shared_ptr remembers which kind to delete.
std::shared_ptr<llvm::GlobalValue> standInFor(const llvm::GlobalValue &global, TemplateBuilder &builder) {
    const std::string name = global.hasName() ? global.getName().str() : builder.placeholderName(&global);
    const auto finish = [&](auto *copy, const auto *original) {
        copy->copyAttributesFrom(original);
        if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(static_cast<llvm::GlobalValue *>(copy)))
            object->setComdat(const_cast<llvm::Comdat *>(llvm::cast<llvm::GlobalObject>(global).getComdat()));
        return std::shared_ptr<llvm::GlobalValue>(copy);
    };
    llvm::Type *type = global.getValueType();
    const unsigned space = global.getAddressSpace();
    if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
        llvm::Function *copy =
            llvm::Function::Create(function->getFunctionType(), global.getLinkage(), space, name);
        if (!function->isDeclaration()) {
            for (const auto [argument, original] : llvm::zip(copy->args(), function->args()))
                withName(&argument, builder.placeholderName(&original));
            llvm::BasicBlock::Create(global.getContext(), "", copy);
        }
        builder.expectAttributes(function->getAttributes().getFnAttrs());
        return finish(copy, function);
    }
    auto *operand = global.getNumOperands() > 0 ? llvm::cast<llvm::Constant>(global.getOperand(0)) : nullptr;
    if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
        builder.expectAttributes(variable->getAttributes());
        return finish(new llvm::GlobalVariable(type, variable->isConstant(), global.getLinkage(), operand,
                                               name, global.getThreadLocalMode(), space),
                      variable);
    }
    if (const auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(&global))
        return finish(llvm::GlobalAlias::create(type, space, global.getLinkage(), name, operand, nullptr),
                      alias);
    llvm::GlobalIFunc *copy =
        llvm::GlobalIFunc::create(type, space, global.getLinkage(), name, operand, nullptr);
    copy->setVisibility(global.getVisibility());
    copy->setDSOLocal(global.isDSOLocal());
    copy->setPartition(global.getPartition());
    return std::shared_ptr<llvm::GlobalValue>(copy);
}

/// Prints a DILocation. LLVM would print the whole inlinedAt chain of a detached location in place.
void defineLocation(const llvm::DILocation &location, TemplateBuilder &builder) {
    const auto field = [&](const char *name, std::uint64_t value) {
        if (value != 0)
            builder.literal(name).literal(std::to_string(value));
    };
    builder.literal("!DILocation(line: ").literal(std::to_string(location.getLine()));
    field(", column: ", location.getColumn());
    builder.literal(", scope: ").metadata(location.getRawScope());
    if (location.getRawInlinedAt())
        builder.literal(", inlinedAt: ").metadata(location.getRawInlinedAt());
    if (location.isImplicitCode())
        builder.literal(", isImplicitCode: true");
    const auto [group, rank] = versions::atomOf(location);
    field(", atomGroup: ", group);
    field(", atomRank: ", rank);
    builder.literal(")");
}

template <class Range>
void list(TemplateBuilder &builder, llvm::StringRef open, const Range &members, llvm::StringRef close) {
    builder.literal(open);
    llvm::ListSeparator separator;
    for (const llvm::Metadata *member : members)
        builder.literal(separator).metadata(member);
    builder.literal(close);
}

} // namespace

TemplatePrinter::TemplatePrinter(const llvm::Module &module) : types(module), module_(module) {
    llvm::LLVMContext &context = module.getContext();
    for (const bool isVariadic : {false, true}) {
        scratch_[isVariadic].reset(
            llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), isVariadic),
                                   llvm::GlobalValue::InternalLinkage, 0U));
        llvm::BasicBlock::Create(context, "", scratch_[isVariadic].get());
    }
}

void TemplatePrinter::attach(TemplateBuilder &builder,
                             llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments,
                             llvm::StringRef separator) {
    for (const auto &[kind, node] : attachments) {
        if (kind >= kindNames_.size())
            module_.getMDKindNames(kindNames_);
        builder.literal(separator).literal(metadataName(kindNames_[kind])).literal(" ");
        builder.placeholder(OperandRef::attached(kind, node));
    }
}

/// Removes " addrspace(0)". Without a module, LLVM cannot know that it is the default.
void TemplatePrinter::dropDefaultAddressSpace(std::string &text) const {
    constexpr std::string_view suffix = " addrspace(0)";
    if (const std::size_t at = text.find(suffix);
        at != std::string::npos && module_.getDataLayout().getProgramAddressSpace() == 0)
        text.erase(at, suffix.size());
}

LineTemplate TemplatePrinter::print(const llvm::Instruction &instruction, OperandList &operandRefs) {
    TemplateBuilder builder = start(LineKind::Instruction, operandRefs);
    llvm::SmallVector<llvm::unique_value> standIns;
    const auto standIn = [&](const llvm::Value *value) {
        const std::string name = builder.placeholderName(value);
        if (llvm::isa<llvm::BasicBlock>(value))
            return withName(standIns.emplace_back(llvm::BasicBlock::Create(value->getContext())).get(), name);
        return withName(standIns.emplace_back(new llvm::Argument(value->getType())).get(), name);
    };

    const std::unique_ptr<llvm::Instruction, void (*)(llvm::Instruction *)> owner(
        instruction.clone(), [](llvm::Instruction *done) { done->eraseFromParent(); });
    llvm::Instruction &copy = *owner;
    // A musttail call in a variadic function ends with "...".
    llvm::BasicBlock &scratch = scratch_[instruction.getFunction()->isVarArg()]->front();
    copy.insertInto(&scratch, scratch.end());
    // LLVM comments on the arguments of some intrinsics; on gc.relocate, by looking at its statepoint.
    const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    const llvm::Value *kept =
        intrinsic && !llvm::isa<llvm::GCRelocateInst>(intrinsic) ? intrinsic->getCalledOperand() : nullptr;
    for (llvm::Use &use : copy.operands()) {
        const auto *wrapped = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(use.get());
        const auto *inner = wrapped ? llvm::dyn_cast<llvm::ValueAsMetadata>(wrapped->getMetadata()) : nullptr;
        if (use.get() && use.get() != kept && (isLocal(use) || llvm::isa<llvm::GlobalValue>(use)))
            use.set(standIn(use));
        else if (inner && isLocal(inner->getValue()))
            use.set(llvm::MetadataAsValue::get(copy.getContext(),
                                               llvm::ValueAsMetadata::get(standIn(inner->getValue()))));
        else
            builder.expectGlobalsIn(inner ? inner->getValue() : use.get());
    }
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&copy))
        for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
            phi->setIncomingBlock(i, llvm::cast<llvm::BasicBlock>(standIn(phi->getIncomingBlock(i))));
    Attachments attachments;
    instruction.getAllMetadataOtherThanDebugLoc(attachments);
    // The context lists the instructions of each assignment, and eraseMetadataIf would leave the copy there.
    copy.setMetadata(llvm::LLVMContext::MD_DIAssignID, nullptr);
    copy.eraseMetadataIf([](unsigned, llvm::MDNode *) { return true; });

    std::string text = llvm::to_string(copy);
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        builder.expectAttributes(call->getAttributes().getFnAttrs());
        dropDefaultAddressSpace(text);
    }
    llvm::StringRef rest = text;
    if (rest.consume_front("  <badref>"))
        builder.literal("  ").placeholder(Placeholder::Kind::Result);
    builder.printed(rest).placeholder(Placeholder::Kind::Location);
    attach(builder, attachments, ", ");
    if (const auto *relocate = llvm::dyn_cast<llvm::GCRelocateInst>(&instruction))
        builder.literal(" ; (")
            .value(relocate->getBasePtr())
            .literal(", ")
            .value(relocate->getDerivedPtr())
            .literal(")");
    return builder.take();
}

LineTemplate TemplatePrinter::print(const llvm::DbgRecord &record, OperandList &operandRefs) {
    const auto *variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record);
    TemplateBuilder builder = start(LineKind::Debug, operandRefs);
    list(builder.literal("    #dbg_").literal(variable ? versions::kindOf(*variable) : "label"), "(",
         argumentsOf(record), ")");
    return builder.take();
}

std::vector<LineTemplate> TemplatePrinter::print(const llvm::GlobalValue &global, OperandList &operandRefs) {
    TemplateBuilder builder = start(LineKind::Header, operandRefs);
    std::string text = llvm::to_string(*standInFor(global, builder));
    for (const llvm::Value *operand : global.operand_values())
        builder.expectGlobalsIn(operand);
    Attachments attachments;
    if (const auto *object = llvm::dyn_cast<llvm::GlobalObject>(&global))
        object->getAllMetadata(attachments);
    const bool isFunction = llvm::isa<llvm::Function>(global);
    if (isFunction)
        dropDefaultAddressSpace(text);

    std::vector<LineTemplate> templates;
    auto [line, rest] = llvm::StringRef(text).ltrim('\n').split('\n');
    for (; line.starts_with(';'); std::tie(line, rest) = rest.split('\n'))
        templates.push_back({.kind = LineKind::Comment, .text = line.str()});
    const std::size_t attachAt = !isFunction              ? line.size() - (line.ends_with(" #-1") ? 4 : 0)
                                 : global.isDeclaration() ? std::strlen("declare")
                                                          : line.size() - std::strlen(" {");
    builder.printed(line.take_front(attachAt));
    attach(builder, attachments, isFunction ? " " : ", ");
    templates.push_back(builder.printed(line.drop_front(attachAt)).take());
    return templates;
}

LineTemplate TemplatePrinter::define(OperandRef annotation, OperandList &operandRefs) {
    TemplateBuilder builder = start(LineKind::Attributes, operandRefs);
    if (annotation.kind == OperandRef::Kind::Attributes)
        return builder.literal("{ " + annotation.attributes().getAsString(/*InAttrGrp=*/true) + " }").take();
    const llvm::MDNode &node = *annotation.node();
    // LLVM stops uniquing a node when a global in it is deleted.
    const bool losesOperand = llvm::any_of(node.operands(), [&](const llvm::MDOperand &operand) {
        const auto *wrapped = llvm::dyn_cast_or_null<llvm::ConstantAsMetadata>(operand);
        return wrapped && deadFunctions.contains(wrapped->getValue());
    });
    const char *distinct = node.isDistinct() || losesOperand ? "distinct " : "";
    if (llvm::isa<llvm::MDTuple>(node))
        list(builder.literal(distinct), "!{", node.operands(), "}");
    else if (const auto *location = llvm::dyn_cast<llvm::DILocation>(&node))
        defineLocation(*location, builder.literal(distinct));
    else if (llvm::isa<llvm::DIExpression>(node))
        builder.metadata(&node);
    else
        builder.literal(node.isDistinct() ? "" : distinct)
            .printed(llvm::StringRef(llvm::to_string(node)).split(" = ").second);
    return builder.take();
}

bool TemplatePrinter::namesDeadFunction(const OperandList &operandRefs) const {
    return llvm::any_of(operandRefs.list(),
                        [&](OperandRef operandRef) { return deadFunctions.contains(operandRef.value()); });
}

std::vector<TemplatePrinter::PreambleLine> TemplatePrinter::preamble() {
    std::vector<PreambleLine> lines;
    const auto add = [&](const std::string &key, auto write) {
        PreambleLine line{.key = key};
        TemplateBuilder builder = start(LineKind::Header, line.operandRefs);
        write(builder);
        line.lineTemplate = builder.take();
        lines.push_back(std::move(line));
    };
    const auto setting = [&](const std::string &name, llvm::StringRef value) {
        if (!value.empty())
            add(name, [&](TemplateBuilder &builder) { builder.literal(name).literal(quoted(value)); });
    };
    setting("source_filename = ", module_.getSourceFileName());
    setting("target datalayout = ", module_.getDataLayoutStr());
    setting("target triple = ", versions::tripleOf(module_).str());
    for (llvm::StringRef rest = module_.getModuleInlineAsm(); !rest.empty(); rest = rest.split('\n').second)
        add("asm " + std::to_string(lines.size()), [&](TemplateBuilder &builder) {
            builder.literal("module asm ").literal(quoted(rest.split('\n').first));
        });
    for (std::size_t index = 0; index < types.size(); ++index)
        add(std::to_string(index),
            [&](TemplateBuilder &builder) { builder.printed(llvm::to_string(types[index])); });
    // C++ has thousands of comdats of the kind "any", and their members' own lines say all about them.
    std::map<llvm::StringRef, const llvm::Comdat *> comdats;
    for (const auto &entry : module_.getComdatSymbolTable())
        if (const llvm::Comdat &comdat = entry.getValue(); comdat.getSelectionKind() != llvm::Comdat::Any)
            comdats[entry.getKey()] = &comdat;
    for (const auto &[name, comdat] : comdats)
        add('$' + name.str(), [&](TemplateBuilder &builder) {
            builder.literal(llvm::StringRef(llvm::to_string(*comdat)).rtrim('\n'));
        });
    for (const llvm::NamedMDNode &named : module_.named_metadata())
        add('!' + named.getName().str(), [&](TemplateBuilder &builder) {
            list(builder.literal(metadataName(named.getName())), " = !{", named.operands(), "}");
        });
    return lines;
}

} // namespace irscope
