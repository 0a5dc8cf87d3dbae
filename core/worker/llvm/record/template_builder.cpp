#include "worker/llvm/record/template_builder.h"

#include "llvm_versions/ir.h"
#include "syntax/lexer.h"
#include "worker/llvm/record/describe.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/TypeFinder.h>

namespace irscope {
constexpr llvm::StringLiteral standInPrefix = "\x01\x02";

TypeNumbers::TypeNumbers(const llvm::Module &module) {
    addAllIn(module);
    llvm::append_range(inputTypes_, llvm::make_first_range(types_));
}

void TypeNumbers::addAllIn(const llvm::Module &module) {
    llvm::TypeFinder finder;
    finder.run(module, /*onlyNamed=*/false);
    for (llvm::StructType *type : finder) {
        if (type->isLiteral())
            continue;
        if (seen_.insert(type).second)
            types_.emplace_back(type, type->getName());
        if (!type->hasName())
            numberOf(type);
    }
}

void TypeNumbers::add(llvm::Type *type) {
    if (!seen_.insert(type).second)
        return;
    if (auto *named = llvm::dyn_cast<llvm::StructType>(type); named && !named->isLiteral())
        types_.emplace_back(named, named->getName());
    for (llvm::Type *inner : type->subtypes())
        add(inner);
}

bool TypeNumbers::updateNames(const llvm::Module &module) {
    bool renamed = false;
    for (auto &[type, name] : types_)
        if (type->getName() != name) {
            name = type->getName();
            renamed = true;
        }
    if (renamed) // Types that lost their names are numbered in LLVM's order.
        addAllIn(module);
    return renamed;
}

std::string TemplateBuilder::placeholderName(const llvm::Value *value) {
    return standInPrefix.str() + std::to_string(operandRefs_.indexOf(OperandRef::of(value)));
}

void TemplateBuilder::expectGlobalsIn(const llvm::Value *operand) {
    if (const auto *global = llvm::dyn_cast_or_null<llvm::GlobalValue>(operand)) {
        if (!global->hasName())
            unnamedGlobals_.push_back(global);
    } else if (const auto *address = llvm::dyn_cast_or_null<llvm::BlockAddress>(operand)) {
        expectGlobalsIn(address->getFunction());
    } else if (const auto *constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) {
        for (const llvm::Value *inner : constant->operand_values())
            expectGlobalsIn(inner);
    }
}

TemplateBuilder &TemplateBuilder::literal(llvm::StringRef text) {
    template_.text += text;
    return *this;
}

TemplateBuilder &TemplateBuilder::placeholder(OperandRef operandRef) {
    if (operandRef.kind == OperandRef::Kind::Value && dead_.contains(operandRef.value())) {
        if (template_.kind == LineKind::Debug)
            return literal("poison");
        if (const std::size_t type = template_.text.rfind("ptr ");
            template_.kind == LineKind::Attributes && type != std::string::npos) {
            template_.text.resize(type);
            return literal("null");
        }
    }
    const Placeholder::Kind kind = operandRef.kind != OperandRef::Kind::Value ? Placeholder::Kind::Annotation
                                   : isLocal(operandRef.value())              ? Placeholder::Kind::Local
                                                                              : Placeholder::Kind::Global;
    template_.placeholders.push_back(
        {static_cast<std::uint32_t>(template_.text.size()), kind, operandRefs_.indexOf(operandRef)});
    return *this;
}

TemplateBuilder &TemplateBuilder::placeholder(Placeholder::Kind kind) {
    template_.placeholders.push_back({static_cast<std::uint32_t>(template_.text.size()), kind});
    return *this;
}

void TemplateBuilder::name(llvm::StringRef token) {
    const std::string text = unquoted(token.drop_front());
    llvm::StringRef rest = text;
    std::uintptr_t found = 0;
    const llvm::GlobalValue *global = token.starts_with('@') ? module_.getNamedValue(text) : nullptr;
    if (global) {
        placeholder(OperandRef::of(global));
    } else if (rest.consume_front(standInPrefix) && !rest.getAsInteger(10, found) &&
               found < operandRefs_.list().size()) {
        placeholder(operandRefs_.list()[found]);
    } else if (llvm::StructType *named = llvm::StructType::getTypeByName(module_.getContext(), text)) {
        types_.add(named);
        literal(token);
    } else if (rest.consume_front("type 0x") && !rest.getAsInteger(16, found)) {
        auto *unnamed = std::bit_cast<llvm::Type *>(found);
        types_.add(unnamed);
        literal("%").literal(std::to_string(types_.numberOf(unnamed)));
    } else {
        literal(token);
    }
}

TemplateBuilder &TemplateBuilder::printed(llvm::StringRef text) {
    while (!text.empty()) {
        std::size_t length = std::min(text.find_first_of("\"%@<#"), text.size());
        std::uintptr_t address = 0;
        if (length > 0) {
            literal(text.take_front(length));
        } else if (text.starts_with('"')) {
            length = nameAt(text).size();
            literal(text.take_front(length));
        } else if (text.starts_with('%') || text.starts_with('@')) {
            length = 1 + nameAt(text.drop_front()).size();
            name(text.take_front(length));
        } else if (text.consume_front("#-1")) {
            placeholder(OperandRef::of(attributes_));
        } else if (!unnamedGlobals_.empty() && text.consume_front("<badref>")) {
            placeholder(OperandRef::of(unnamedGlobals_.front()));
            unnamedGlobals_.pop_front();
        } else if (text.consume_front("<0x") && !text.consumeInteger(16, address)) {
            length = 1;
            placeholder(OperandRef::of(std::bit_cast<const llvm::MDNode *>(address)));
        } else {
            length = 1;
            literal(text.take_front());
        }
        text = text.drop_front(length);
    }
    return *this;
}

TemplateBuilder &TemplateBuilder::value(const llvm::Value *value) {
    if (isLocal(value) || llvm::isa<llvm::GlobalValue>(value))
        return placeholder(OperandRef::of(value));
    expectGlobalsIn(value);
    return printed(versions::nameOrOperandOf(*value));
}

TemplateBuilder &TemplateBuilder::typedValue(const llvm::Value *value) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    value->getType()->print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
    return printed(text).literal(" ").value(value);
}

TemplateBuilder &TemplateBuilder::metadata(const llvm::Metadata *metadata) {
    if (!metadata)
        return literal("null");
    if (const llvm::MDNode *node = numberedNode(metadata))
        return placeholder(OperandRef::of(node));
    if (const auto *wrapped = llvm::dyn_cast<llvm::ValueAsMetadata>(metadata))
        return typedValue(wrapped->getValue());
    if (const auto *list = llvm::dyn_cast<llvm::DIArgList>(metadata)) {
        literal("!DIArgList(");
        llvm::ListSeparator separator;
        for (const llvm::ValueAsMetadata *argument : list->getArgs())
            literal(separator).typedValue(argument->getValue());
        return literal(")");
    }
    llvm::raw_string_ostream stream(template_.text);
    metadata->printAsOperand(stream);
    return *this;
}

} // namespace irscope
