#include "worker/llvm/vulkan/variables.h"

#include "passes/resources/resource.h"

using namespace llvm;

namespace irscope::vulkan {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

Variables::Variables(Writer &writer, const Function &entry)
    : writer_(writer), entry_(entry), word_(Type::getInt32Ty(entry.getContext())),
      arguments_(argumentsOf(entry)) {}

Pointer Variables::declare(StorageClass storage, Id type, StringRef name, Id initial) {
    const Id pointer = writer_.pointerType(storage, type);
    const Id id = writer_.newId();
    writer_.write(Section::Declarations, OpVariable, {pointer, id, storage, Words(initial ? 1 : 0, initial)});
    writer_.name(id, name);
    declared_[id].storage = storage;
    return {id, storage, id};
}

Id Variables::blockType(Type *contents) {
    auto *record = dyn_cast<StructType>(contents);
    const Id id = writer_.structType(record ? *record : *StructType::get(contents), Layout::Explicit);
    writer_.decorate(id, Decoration::Block);
    return id;
}

/// The host counts elements of the source's type, which the variable may no longer have.
Id Variables::specializedArray(const GlobalVariable &variable, const SpecializedLength &length) {
    Type *element = variable.getValueType()->getArrayElementType();
    const auto bytes = std::uint32_t(variable.getDataLayout().getTypeAllocSize(element));
    Id count = specConstant(length.specId);
    const auto apply = [&](spv::Op operation, std::uint32_t number) {
        const Operands operands(operation, count, writer_.constant(number));
        count = writer_.newId();
        writer_.write(Section::Declarations, OpSpecConstantOp, {writer_.type(word_), count, operands.words});
    };
    if (bytes != length.elementBytes) {
        apply(OpIMul, length.elementBytes);
        apply(OpIAdd, bytes - 1);
        apply(OpUDiv, bytes);
    }
    return writer_.declareType(OpTypeArray, {writer_.type(element), count});
}

Pointer Variables::global(const GlobalVariable &variable) {
    if (const auto known = globals_.find(&variable); known != globals_.end())
        return known->second;
    Type *type = variable.getValueType();
    const unsigned from = variable.getAddressSpace();
    Pointer pointer;
    if (from == space::pushConstant && type->isStructTy()) {
        if (any_of(declared_,
                   [](const auto &each) { return each.second.storage == StorageClass::PushConstant; }))
            writer_.fail("the kernel uses several push-constant blocks, and Vulkan allows only one");
        const Id block = blockType(type);
        for (const KernelArgument &argument : arguments_) {
            const StructLayout &layout = *variable.getDataLayout().getStructLayout(cast<StructType>(type));
            if (argument.kind != KernelArgument::PushConstant || argument.number >= layout.getSizeInBytes())
                continue;
            if (const unsigned member = layout.getElementContainingOffset(argument.number);
                type->getStructElementType(member) == argument.type)
                writer_.write(Section::Names, OpMemberName, {block, member, StringRef(argument.name)});
        }
        pointer = declare(StorageClass::PushConstant, block, variable.getName());
    } else if (from == space::workgroup) {
        const std::optional<SpecializedLength> length = specializedLengthOf(variable);
        pointer =
            declare(StorageClass::Workgroup,
                    length ? specializedArray(variable, *length) : writer_.type(type), variable.getName());
    } else if (from == space::perInvocation && variable.hasInitializer()) {
        const Constant &initial = *variable.getInitializer();
        const Id typeId = writer_.type(type);
        pointer = declare(StorageClass::Private, typeId, variable.getName(),
                          isa<UndefValue>(initial) ? 0 : writer_.constant(initial));
    } else {
        writer_.fail("Vulkan has no variable such as @" + variable.getName().str());
    }
    return globals_[&variable] = pointer;
}

Pointer Variables::resource(const CallInst &fetch) {
    const std::optional<IrResource> found = resourceOf(fetch);
    if (!found || !found->set || !found->binding || !fetch.getType()->isTargetExtTy() ||
        fetch.getArgOperand(2) != ConstantInt::get(word_, 1))
        return {writer_.fail("a resource needs a constant set and binding, and cannot be an array")};
    const auto [entry, isNew] = resources_.try_emplace({*found->set, *found->binding, found->contents});
    if (!isNew)
        return entry->second;

    const auto &handle = cast<TargetExtType>(*fetch.getType());
    Type *contents = bufferContents(handle);
    // A helper that several kernels share may have fetched the resource under another kernel's name.
    const auto argument = find_if(arguments_, [&](const KernelArgument &each) {
        return (each.kind == KernelArgument::Buffer || each.kind == KernelArgument::Handle) &&
               found->set == 0U && each.number == found->binding;
    });
    const bool isArgument = argument != arguments_.end();
    const std::string name = isArgument ? entry_.getName().str() + '.' + argument->name : found->name;
    const Pointer pointer = contents
                                ? declare(StorageClass::StorageBuffer, blockType(contents), name)
                                : declare(StorageClass::UniformConstant, writer_.type(fetch.getType()), name);
    writer_.decorate(pointer.id, Decoration::DescriptorSet, {*found->set});
    writer_.decorate(pointer.id, Decoration::Binding, {*found->binding});
    Declared &declared = declared_[pointer.id];
    if (contents)
        declared.orderedBy = unsigned(spv::MemorySemanticsMask::UniformMemory);
    else if (handle.getNumIntParameters() > Sampled && handle.getIntParameter(Sampled) == 2)
        declared.orderedBy = unsigned(spv::MemorySemanticsMask::ImageMemory);
    declared.isRestrict = isArgument && argument->isRestrict;
    return entry->second = pointer;
}

Id Variables::builtIn(spv::BuiltIn which) {
    Id &id = builtIns_[which];
    if (!id) {
        id = declare(StorageClass::Input, writer_.type(FixedVectorType::get(word_, 3)), "").id;
        writer_.decorate(id, Decoration::BuiltIn, {std::uint32_t(which)});
    }
    return id;
}

Id Variables::specConstant(unsigned specId, std::uint32_t otherwise) {
    Id &id = specConstants_[specId];
    if (id)
        return id;
    const Id word = writer_.type(word_);
    id = writer_.newId();
    writer_.write(Section::Declarations, OpSpecConstant, {word, id, otherwise});
    writer_.decorate(id, Decoration::SpecId, {specId});
    writer_.name(id, describeConstant(entry_, specId).name);
    return id;
}

Id Variables::workgroupSize(unsigned dimension) {
    return hasSpecializedSize(entry_) ? specConstant(dimension)
                                      : writer_.constant(workgroupSizeOf(entry_).at(dimension));
}

void Variables::noteAccess(Id variable, ModRefInfo effect, bool isVolatile) {
    if (const auto found = declared_.find(variable); found != declared_.end()) {
        found->second.effect |= effect;
        found->second.isVolatile |= isVolatile;
    }
}

void Variables::decorateAccesses() {
    for (const auto &[id, variable] : declared_) {
        if (variable.storage == StorageClass::Private && !isModSet(variable.effect) && writer_.isVersion15())
            writer_.decorate(id, Decoration::NonWritable);
        if (!variable.orderedBy)
            continue;
        // The host may pass one buffer for several arguments, unless the source says `restrict`.
        const bool isBuffer = variable.storage == StorageClass::StorageBuffer;
        const bool isAliased = isBuffer && !variable.isRestrict && any_of(declared_, [&](const auto &other) {
                                   return other.first != id && other.second.storage == variable.storage &&
                                          !other.second.isRestrict &&
                                          isModSet(other.second.effect | variable.effect);
                               });
        if (isAliased)
            writer_.decorate(id, Decoration::Aliased);
        if (variable.isVolatile ||
            (ordered_ & variable.orderedBy && (isAliased || isModSet(variable.effect))))
            writer_.decorate(id, Decoration::Coherent);
        // NVIDIA's driver takes this to mean that the memory does not change, even beside Aliased.
        if (!isModSet(variable.effect) && !isAliased)
            writer_.decorate(id, Decoration::NonWritable);
        if (!isRefSet(variable.effect) && !isBuffer)
            writer_.decorate(id, Decoration::NonReadable);
    }
}

void Variables::finish(Id entry) {
    decorateAccesses();
    Words listed;
    for (const auto &[id, variable] : declared_)
        if (writer_.isVersion15() || variable.storage == StorageClass::Input)
            listed.push_back(id);
    writer_.write(Section::EntryPoints, OpEntryPoint,
                  {spv::ExecutionModel::GLCompute, entry, entry_.getName(), listed});
    const WorkgroupSize size = workgroupSizeOf(entry_);
    if (is_contained(size, 0U))
        writer_.fail("hlsl.numthreads must be three positive numbers");
    writer_.write(Section::EntryPoints, OpExecutionMode,
                  {entry, spv::ExecutionMode::LocalSize, size[0], size[1], size[2]});
    if (!hasSpecializedSize(entry_))
        return;
    // Unlike LocalSizeId, this built-in needs no device feature.
    const Words extents{workgroupSize(0), workgroupSize(1), workgroupSize(2)};
    const Id vector = writer_.type(FixedVectorType::get(word_, 3));
    const Id id = writer_.newId();
    writer_.write(Section::Declarations, OpSpecConstantComposite, {vector, id, extents});
    writer_.decorate(id, Decoration::BuiltIn, {std::uint32_t(spv::BuiltIn::WorkgroupSize)});
}

} // namespace irscope::vulkan
