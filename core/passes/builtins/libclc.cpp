#include "passes/builtins/libclc.h"

#include "passes/builtins/libclc_file.h"
#include "passes/builtins/signature.h"
#include "passes/resources/resource.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace irscope {
namespace {

constexpr const char *copyAttribute = "irscope.libclc";

/// NVPTX's address space for constant tables. Its other spaces are numbered as SPIR-V's are.
constexpr unsigned tableSpace = 4;

/// Returns a name such as `libclc.sin.float`.
std::string nameOfCopy(const Function &function) {
    const std::optional<BuiltinSignature> signature = signatureOf(function);
    if (!signature)
        return "libclc." + function.getName().str();
    const BuiltinType &first = signature->parameters.front();
    return ("libclc." + signature->name + "." + first.scalar +
            (first.lanes > 1 ? std::to_string(first.lanes) : ""))
        .str();
}

} // namespace

const LibclcFile &libclcFile() {
    static std::unique_ptr<MemoryBuffer> mapping;
    static const LibclcFile file = [] {
        // Distributions have no build of libclc for Vulkan. The one for NVPTX uses nothing of its target.
        SmallVector<std::string> paths;
        if (const char *given = getenv("IRSCOPE_LIBCLC"))
            paths.emplace_back(given);
        else
            for (const char *folder : {LIBCLC_FOLDERS})
                paths.push_back(std::string(folder) + "/nvptx64--.bc");
        for (const std::string &path : paths)
            if (auto buffer = MemoryBuffer::getFile(path, false, false)) {
                mapping = std::move(*buffer);
                return LibclcFile{path, mapping->getBuffer()};
            }
        return LibclcFile{paths.size() == 1 ? paths.front() : ""};
    }();
    return file;
}

void Libclc::open() {
    const LibclcFile &file = libclcFile();
    if (file.bytes.empty()) {
        problem_ = file.path.empty() ? "libclc is not installed" : "libclc cannot be read from " + file.path;
    } else if (auto module = getLazyBitcodeModule({file.bytes, file.path}, destination_.getContext(), true)) {
        library_ = std::move(*module);
        return;
    } else {
        problem_ = "libclc cannot be read from " + file.path + " (" + toString(module.takeError()) + ")";
    }
    problem_ += "; install libclc-22, or set IRSCOPE_LIBCLC to the path of its nvptx64--.bc";
}

const Function *Libclc::find(StringRef mangled) {
    if (!library_ && problem_.empty())
        open();
    Function *function = library_ ? library_->getFunction(mangled) : nullptr;
    if (!function || function->isDeclaration())
        return nullptr;
    for (SmallVector<Function *> unread{function}; !unread.empty();) {
        Function *next = unread.pop_back_val();
        if (!next->isMaterializable())
            continue;
        if (Error error = next->materialize()) {
            problem_ = libclcFile().path + " is damaged: " + toString(std::move(error));
            return nullptr;
        }
        for (Instruction &instruction : instructions(*next))
            if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
                unread.push_back(call->getCalledFunction());
    }
    return problem_.empty() ? function : nullptr;
}

Type *Libclc::remapType(Type *type) {
    if (type->isPointerTy() && type->getPointerAddressSpace() == tableSpace)
        return PointerType::get(type->getContext(), space::perInvocation);
    return type;
}

Value *Libclc::materialize(Value *value) {
    if (auto *table = dyn_cast<GlobalVariable>(value)) {
        auto *copy = new GlobalVariable(destination_, table->getValueType(), true,
                                        GlobalValue::InternalLinkage, table->getInitializer(),
                                        "libclc." + table->getName(), nullptr, GlobalValue::NotThreadLocal,
                                        remapType(table->getType())->getPointerAddressSpace());
        copy->setAlignment(table->getAlign());
        return copy;
    }
    const auto *function = dyn_cast<Function>(value);
    if (!function)
        return nullptr;
    if (function->isDeclaration())
        return destination_.getOrInsertFunction(function->getName(), function->getFunctionType()).getCallee();
    Function *copy = Function::Create(function->getFunctionType(), GlobalValue::InternalLinkage,
                                      nameOfCopy(*function), destination_);
    copy->setMemoryEffects(function->getMemoryEffects());
    for (const Attribute::AttrKind kind : {Attribute::NoInline, Attribute::NoUnwind, Attribute::WillReturn})
        copy->addFnAttr(kind);
    copy->addFnAttr(copyAttribute);
    pending_.emplace_back(function, copy);
    return copy;
}

void Libclc::remap(Instruction &instruction) {
    instruction.dropUnknownNonDebugMetadata();
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
        call->setAttributes({});
        call->setTailCall(false);
        call->setCallingConv(CallingConv::C);
    }
    RemapInstruction(&instruction, copies_, RF_None, this, this);
}

void Libclc::copyPendingBodies() {
    while (!pending_.empty()) {
        const auto [original, copy] = pending_.back();
        pending_.pop_back();
        for (auto [from, to] : zip_equal(original->args(), copy->args()))
            copies_[&from] = &to;
        for (const BasicBlock &block : *original) {
            BasicBlock *cloned = CloneBasicBlock(&block, copies_, "", copy);
            cloned->setName("");
            copies_[&block] = cloned;
        }
        for (Instruction &instruction : instructions(*copy))
            remap(instruction);
    }
}

Value *Libclc::call(IRBuilder<> &builder, const Function &function, ArrayRef<Value *> arguments) {
    auto *copy = cast<Function>(MapValue(&function, copies_, RF_None, this, this));
    copyPendingBodies();
    return builder.CreateCall(copy, arguments);
}

Value *Libclc::expand(IRBuilder<> &builder, const Function &function, ArrayRef<Value *> arguments) {
    for (auto [parameter, argument] : zip_equal(function.args(), arguments))
        copies_[&parameter] = argument;
    for (const Instruction &instruction : drop_end(function.front())) {
        Instruction *copy = instruction.clone();
        remap(*copy);
        if (isa<FPMathOperator>(copy))
            copy->setFastMathFlags(builder.getFastMathFlags());
        copies_[&instruction] = builder.Insert(copy);
    }
    Value *result = MapValue(function.front().getTerminator()->getOperand(0), copies_, RF_None, this, this);
    copyPendingBodies();
    return result;
}

bool Libclc::canBeExpanded(const Function &function) {
    return function.size() == 1 && !function.getReturnType()->isVoidTy() &&
           none_of(function.front(), IsaPred<AllocaInst>);
}

bool Libclc::isCopy(const Function &function) {
    return function.hasFnAttribute(copyAttribute);
}

} // namespace irscope
