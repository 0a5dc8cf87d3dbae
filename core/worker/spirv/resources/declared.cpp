#include "worker/spirv/resources/declared.h"

#include "worker/spirv/resources/entry_points.h"

#include <llvm/ADT/STLExtras.h>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

std::optional<Resource::Kind> kindOfHandle(const Statement &type) {
    switch (type.opcode) {
    case OpTypeImage:
    case OpTypeSampledImage:
        return Resource::Kind::Image;
    case OpTypeSampler:
        return Resource::Kind::Sampler;
    case OpTypeAccelerationStructureKHR:
        return Resource::Kind::AccelerationStructure;
    default:
        return std::nullopt;
    }
}

/// Returns the name of the `VkDescriptorType` for a bound resource whose descriptors have the type `element`.
std::string descriptorTypeOf(Resource::Kind kind, const Statement &element, const Declarations &module) {
    using enum Resource::Kind;
    if (kind != Image)
        return kind == StorageBuffer           ? "storage_buffer"
               : kind == UniformBuffer         ? "uniform_buffer"
               : kind == Sampler               ? "sampler"
               : kind == AccelerationStructure ? "acceleration_structure"
                                               : "";
    const bool isCombined = element.opcode == OpTypeSampledImage;
    const Statement &image = isCombined ? module[element[0]] : element;
    const bool isStorage = image[5] == 2;
    if (image[1] == number(spv::Dim::Buffer))
        return isStorage ? "storage_texel_buffer" : "uniform_texel_buffer";
    if (image[1] == number(spv::Dim::SubpassData))
        return "input_attachment";
    return isCombined ? "combined_image_sampler" : isStorage ? "storage_image" : "sampled_image";
}

bool isAddressType(const Statement &type) {
    return type.opcode == OpTypePointer && StorageClass{type[0]} == StorageClass::PhysicalStorageBuffer;
}

} // namespace

DeclaredResources::DeclaredResources(const Declarations &module, const IdOf &idOf)
    : module(module), idOf_(idOf) {
    if (llvm::any_of(module.globals(), isAddressType))
        for (const Statement &statement : module.statements())
            if (isDeviceAddress(statement))
                addressTypes_.insert(statement.type);
    for (const Statement &statement : module.globals()) {
        const auto holds = [&](const Statement::IdRef &part) { return holdsHandle(part.id); };
        if (kindOfHandle(statement) || ((isArray(statement) || statement.opcode == OpTypeStruct) &&
                                        llvm::any_of(statement.ids(), holds)))
            handleTypes_.insert(statement.result);
        if (statement.opcode == OpVariable)
            addVariable(statement);
        else if (addressTypes_.contains(statement.result))
            addDeviceAddress(statement);
    }
    for (const Statement &statement : module.globals())
        if (statement.opcode == OpEntryPoint)
            addEntryPoint(statement);
}

ValueId DeclaredResources::idOf(const Statement &statement) const {
    if (statement.opcode == OpNop)
        return ValueId::None;
    return idOf_ ? idOf_(statement) : ValueId{statement.result};
}

bool DeclaredResources::isDeviceAddress(const Statement &value) const {
    const Statement &type = module[value.type];
    if (!isAddressType(type) || isAccessChain(value) || value.opcode == OpFunction)
        return false;
    // A copy of a pointer to a number belongs to the struct that the original points into.
    return module[type[1]].opcode == OpTypeStruct ||
           !llvm::is_contained({OpPhi, OpSelect, OpCopyObject}, value.opcode);
}

std::optional<Resource> DeclaredResources::resourceOf(Id function, const Statement &parameter,
                                                      std::uint32_t position) const {
    if (!kernels_.contains(function) || module.pointsInto(parameter.result, StorageClass::Function))
        return std::nullopt;
    const std::string own = module.name(parameter.result);
    const bool isShared = module.pointsInto(parameter.result, StorageClass::Workgroup);
    return Resource{
        .id = idOf(parameter),
        .name = kernels_.at(function) + "." + (own.empty() ? "arg" + std::to_string(position) : own),
        .kind = kindOfHandle(module[parameter.type])
                    .value_or(isShared ? Resource::Kind::Workgroup : Resource::Kind::StorageBuffer),
        .type = module.printType(parameter.type)};
}

std::optional<Resource::Kind> DeclaredResources::kindOf(StorageClass storage,
                                                        const Statement &element) const {
    using enum Resource::Kind;
    switch (storage) {
    case StorageClass::StorageBuffer:
    case StorageClass::AtomicCounter:
    case StorageClass::ShaderRecordBufferKHR:
        return StorageBuffer;
    case StorageClass::Uniform:
        return module.decoration(element.result, Decoration::BufferBlock) ? StorageBuffer : UniformBuffer;
    case StorageClass::UniformConstant:
        return kindOfHandle(element).value_or(Global);
    case StorageClass::PushConstant:
        return PushConstant;
    case StorageClass::Workgroup:
        return Workgroup;
    case StorageClass::Private:
    case StorageClass::CrossWorkgroup:
        return Global;
    default:
        return std::nullopt;
    }
}

void DeclaredResources::addVariable(const Statement &variable) {
    const Statement &contents = module[module[variable.type][1]];
    const Statement &element = module.withoutArrays(contents);
    const std::optional<Resource::Kind> kind = kindOf(StorageClass{variable[0]}, element);
    if (!kind || module.decoration(variable.result, Decoration::BuiltIn))
        return;
    const auto numberOf = [&](Decoration which) {
        const std::optional<std::uint32_t> value = module.decoration(variable.result, which);
        return value ? std::int64_t{*value} : Resource::none;
    };
    const bool hasDescriptors = *kind != Resource::Kind::Global && *kind != Resource::Kind::Workgroup;
    const Statement &described = hasDescriptors ? element : contents;
    Resource resource{.name = module.name(variable.result),
                      .kind = *kind,
                      .set = numberOf(Decoration::DescriptorSet),
                      .binding = numberOf(Decoration::Binding),
                      .type = module.printType(described.result),
                      .toleratesAliases = numberOf(Decoration::Aliased) != Resource::none ||
                                          (*kind == Resource::Kind::StorageBuffer &&
                                           (numberOf(Decoration::NonWritable) != Resource::none ||
                                            module.decoration(element.result, Decoration::NonWritable, 0)))};
    for (const Statement *array = &contents; hasDescriptors && isArray(*array);
         array = &module.partOf(*array))
        resource.count *= module.valueOf((*array)[1]);
    if (resource.isBound())
        resource.descriptorType = descriptorTypeOf(*kind, element, module);
    if (resource.name.empty() && described.opcode == OpTypeStruct)
        resource.name = module.name(described.result);
    add(std::move(resource), variable, contents);
}

void DeclaredResources::addDeviceAddress(const Statement &pointerType) {
    const Statement &contents = module[pointerType[1]];
    const std::string type = module.printType(contents.result);
    add({.name = type == "struct" ? "" : type, .kind = Resource::Kind::DeviceAddress, .type = type},
        pointerType, contents);
}

void DeclaredResources::add(Resource resource, const Statement &definition, const Statement &contents) {
    const MemberTree &tree = trees_.try_emplace(definition.result, module, contents).first->second;
    resource.id = idOf(definition);
    resource.members = tree.members();
    for (const Statement *type : tree.types())
        if (const Statement &pointer = module.withoutArrays(*type);
            addressTypes_.contains(pointer.result) && !llvm::is_contained(resource.pointees, idOf(pointer)))
            resource.pointees.push_back(idOf(pointer));
    if (resource.name.empty())
        resource.name = std::to_string(definition.result);
    facts.declared.push_back(std::move(resource));
}

void DeclaredResources::addEntryPoint(const Statement &declaration) {
    EntryPoint entry = entryPointOf(declaration, module);
    entry.function = idOf(module[declaration[1]]);
    if (spv::ExecutionModel{declaration[0]} == spv::ExecutionModel::Kernel)
        kernels_[declaration[1]] = entry.name;
    for (const Statement::IdRef &ref : declaration.ids())
        if (isResource(ref.id))
            entry.interface.push_back(idOf(module[ref.id]));
    facts.entryPoints.push_back(std::move(entry));
}

} // namespace irscope::spirv
