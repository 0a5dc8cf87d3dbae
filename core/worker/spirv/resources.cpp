#include "worker/spirv/resources.h"

#include "worker/spirv/declarations.h"
#include "worker/spirv/requirements.h"

#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>
#include <array>
#include <set>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;
using Id = Declarations::Id;
using Operation = Declarations::Operation;

bool isArray(const Operation &type) {
    return type.opcode == OpTypeArray || type.opcode == OpTypeRuntimeArray;
}

std::optional<Resource::Kind> kindOfHandle(const Operation &type) {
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
std::string descriptorTypeOf(Resource::Kind kind, const Operation &element, const Declarations &module) {
    using enum Resource::Kind;
    if (kind != Image)
        return kind == StorageBuffer           ? "storage_buffer"
               : kind == UniformBuffer         ? "uniform_buffer"
               : kind == Sampler               ? "sampler"
               : kind == AccelerationStructure ? "acceleration_structure"
                                               : "";
    const bool isCombined = element.opcode == OpTypeSampledImage;
    const Operation &image = isCombined ? module[element[0]] : element;
    const bool isStorage = image[5] == 2;
    if (image[1] == number(spv::Dim::Buffer))
        return isStorage ? "storage_texel_buffer" : "uniform_texel_buffer";
    if (image[1] == number(spv::Dim::SubpassData))
        return "input_attachment";
    return isCombined ? "combined_image_sampler" : isStorage ? "storage_image" : "sampled_image";
}

std::string stageOf(spv::ExecutionModel model) {
    using enum spv::ExecutionModel;
    static const std::map<spv::ExecutionModel, std::string> stages{
        {Vertex, "vertex"},
        {TessellationControl, "tessellation control"},
        {TessellationEvaluation, "tessellation evaluation"},
        {Geometry, "geometry"},
        {Fragment, "fragment"},
        {GLCompute, "compute"},
        {Kernel, "kernel"},
        {TaskNV, "task"},
        {TaskEXT, "task"},
        {MeshNV, "mesh"},
        {MeshEXT, "mesh"},
        {RayGenerationKHR, "ray generation"},
        {IntersectionKHR, "intersection"},
        {AnyHitKHR, "any hit"},
        {ClosestHitKHR, "closest hit"},
        {MissKHR, "miss"},
        {CallableKHR, "callable"}};
    const auto found = stages.find(model);
    return found == stages.end() ? "shader" : found->second;
}

/// Returns true if the result refers to the same resource as an operand.
bool forwards(spv::Op opcode) {
    constexpr std::array addresses{OpAccessChain,       OpInBoundsAccessChain,
                                   OpPtrAccessChain,    OpInBoundsPtrAccessChain,
                                   OpImageTexelPointer, OpVariable};
    constexpr std::array casts{OpBitcast, OpPtrCastToGeneric, OpGenericCastToPtr, OpGenericCastToPtrExplicit};
    constexpr std::array copies{
        OpCopyObject,       OpCopyLogical,    OpPhi, OpSelect, OpSampledImage, OpImage, OpCompositeConstruct,
        OpCompositeExtract, OpCompositeInsert};
    const auto isIn = [&](std::span<const spv::Op> list) { return std::ranges::count(list, opcode) > 0; };
    return isIn(addresses) || isIn(casts) || isIn(copies);
}

/// Returns how an instruction accesses memory through its id operand number `index`.
Access::Kind effectOf(const Operation &operation, std::size_t index) {
    using enum Access::Kind;
    const auto within = [&](spv::Op first, spv::Op last) {
        return operation.opcode >= first && operation.opcode <= last;
    };
    if (within(OpImageSampleImplicitLod, OpImageRead) ||
        within(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather))
        return Read;
    if (within(OpAtomicLoad, OpAtomicXor) || within(OpAtomicFlagTestAndSet, OpAtomicFlagClear) ||
        within(OpAtomicFMinEXT, OpAtomicFMaxEXT) || operation.opcode == OpAtomicFAddEXT)
        return Atomic;
    if (within(OpImageQueryFormat, OpImageQuerySamples) || within(OpPtrEqual, OpPtrDiff) ||
        operation.opcode == OpArrayLength)
        return Reference;
    constexpr std::array reads{OpLoad,    OpImageSparseRead,         OpImageSampleFootprintNV, OpTraceRayKHR,
                               OpTraceNV, OpCooperativeMatrixLoadNV, OpRayQueryInitializeKHR};
    if (std::ranges::count(reads, operation.opcode) != 0)
        return Read;
    switch (operation.opcode) {
    case OpImageWrite:
    case OpCooperativeMatrixStoreNV:
        return Write;
    case OpStore:
        return index == 0 ? Write : Escape;
    case OpCopyMemory:
    case OpCopyMemorySized:
        return index == 0 ? Write : Read;
    case OpExtInst: {
        // Builtins such as modf and vstore take a pointer to put a result there.
        constexpr std::array<std::uint32_t, 6> loads{OpenCLLIB::Vloadn,      OpenCLLIB::Vload_half,
                                                     OpenCLLIB::Vload_halfn, OpenCLLIB::Vloada_halfn,
                                                     OpenCLLIB::Printf,      OpenCLLIB::Prefetch};
        return operation.isOpenClBuiltin && std::ranges::count(loads, operation[1]) != 0 ? Read : Write;
    }
    default:
        return Escape;
    }
}

/// Collects the entry points and resources that the module declares outside its functions.
class ModuleReader {
public:
    ModuleReader(const Words &words, const IdOf &idOf) : module(words), idOf_(idOf) {
        for (const Operation &operation : module.operations()) {
            const auto holds = [&](Id part) { return holdsHandle(part); };
            if (kindOfHandle(operation) || ((isArray(operation) || operation.opcode == OpTypeStruct) &&
                                            std::ranges::any_of(operation.ids, holds)))
                handleTypes_.insert(operation.result);
            if (operation.opcode == OpEntryPoint)
                addEntryPoint(operation);
            if (operation.opcode == OpVariable)
                addVariable(operation);
        }
    }

    [[nodiscard]] ValueId idOf(const Operation &operation) const {
        if (operation.opcode == OpNop)
            return ValueId::None;
        return idOf_ ? idOf_(operation.position, operation.result) : ValueId{operation.result};
    }
    [[nodiscard]] bool isResource(Id variable) const { return resources_.contains(variable); }
    [[nodiscard]] bool holdsHandle(Id type) const { return handleTypes_.contains(type); }
    [[nodiscard]] bool isPointerOrHandle(Id type) const {
        return holdsHandle(type) || module[type].opcode == OpTypePointer;
    }
    /// Returns true if the value points to a function-local variable.
    [[nodiscard]] bool isLocalPointer(Id value) const {
        const Operation &type = module[module[value].type];
        return type.opcode == OpTypePointer && StorageClass{type[0]} == StorageClass::Function;
    }

    /// Returns the resource that a parameter stands for, if it belongs to an OpenCL kernel.
    [[nodiscard]] std::optional<Resource> resourceOf(Id function, const Operation &parameter,
                                                     std::uint32_t position) const {
        if (!kernels_.contains(function) || isLocalPointer(parameter.result))
            return std::nullopt;
        const Operation &type = module[parameter.type];
        const std::string own = module.name(parameter.result);
        const bool isShared = StorageClass{type[0]} == StorageClass::Workgroup;
        return Resource{.id = idOf(parameter),
                        .name = kernels_.at(function) + "." +
                                (own.empty() ? "arg" + std::to_string(position) : own),
                        .kind = kindOfHandle(type).value_or(isShared ? Resource::Kind::Workgroup
                                                                     : Resource::Kind::StorageBuffer),
                        .type = module.printType(parameter.type)};
    }

    const Declarations module;
    ResourceFacts facts{.analysed = true};

private:
    void addEntryPoint(const Operation &declaration) {
        const spv::ExecutionModel model{declaration[0]};
        const Id function = declaration[1];
        EntryPoint entry{idOf(module[function]), declaration.text(2), stageOf(model)};
        if (model == spv::ExecutionModel::Kernel)
            kernels_[function] = entry.name;
        else
            addRequirements(entry, module);
        const auto readSize = [&](const Operation &list, std::size_t first) {
            entry.workgroupSize.clear();
            entry.workgroupSizeIds.clear();
            for (const Id extent : {list[first], list[first + 1], list[first + 2]}) {
                const std::optional<std::uint32_t> id = module.decoration(extent, Decoration::SpecId);
                entry.workgroupSize.push_back(module.valueOf(extent));
                entry.workgroupSizeIds.push_back(id ? std::int64_t{*id} : Resource::none);
            }
            if (std::ranges::count(entry.workgroupSizeIds, Resource::none) == 3)
                entry.workgroupSizeIds.clear();
        };
        for (const Operation &other : module.operations()) {
            if (other.opcode == OpFunction)
                break;
            const bool isMode = (other.opcode == OpExecutionMode || other.opcode == OpExecutionModeId) &&
                                other[0] == function;
            if (isMode && spv::ExecutionMode{other[1]} == spv::ExecutionMode::LocalSize)
                entry.workgroupSize = {other[2], other[3], other[4]};
            if (isMode && spv::ExecutionMode{other[1]} == spv::ExecutionMode::LocalSizeId)
                readSize(other, 2);
            // This constant overrides the execution modes, which come before it.
            if ((other.opcode == OpConstantComposite || other.opcode == OpSpecConstantComposite) &&
                (model == spv::ExecutionModel::GLCompute || !entry.workgroupSize.empty()) &&
                module.decoration(other.result, Decoration::BuiltIn) == number(spv::BuiltIn::WorkgroupSize))
                readSize(other, 0);
        }
        facts.entryPoints.push_back(std::move(entry));
    }

    [[nodiscard]] std::optional<Resource::Kind> kindOf(StorageClass storage, const Operation &element) const {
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

    void addVariable(const Operation &variable) {
        const Operation *contents = &module[module[variable.type][1]];
        const Operation *element = contents;
        std::uint32_t count = 1;
        // A type is declared after its parts, which ends this loop on any input.
        for (; isArray(*element) && module[(*element)[0]].position < element->position;
             element = &module[(*element)[0]])
            count *= module.valueOf((*element)[1]);
        const std::optional<Resource::Kind> kind = kindOf(StorageClass{variable[0]}, *element);
        if (!kind || module.decoration(variable.result, Decoration::BuiltIn))
            return;

        const auto numberOf = [&](Id id, Decoration which, std::uint32_t member = Declarations::whole) {
            const std::optional<std::uint32_t> value = module.decoration(id, which, member);
            return value ? std::int64_t{*value} : Resource::none;
        };
        Resource resource{.id = idOf(variable),
                          .name = module.name(variable.result),
                          .kind = *kind,
                          .set = numberOf(variable.result, Decoration::DescriptorSet),
                          .binding = numberOf(variable.result, Decoration::Binding)};
        if (*kind != Resource::Kind::Global && *kind != Resource::Kind::Workgroup) {
            contents = element;
            resource.count = count;
        }
        resource.type = module.printType(contents->result);
        if (resource.isBound())
            resource.descriptorType = descriptorTypeOf(*kind, *element, module);
        if (contents->opcode == OpTypeStruct) {
            if (resource.name.empty())
                resource.name = module.name(contents->result);
            for (std::uint32_t i = 0; i < contents->operands.size(); ++i) {
                const std::string name = module.name(contents->result, i);
                resource.members.push_back({name.empty() ? std::to_string(i) : name,
                                            module.printType((*contents)[i]),
                                            numberOf(contents->result, Decoration::Offset, i)});
            }
        }
        if (resource.name.empty())
            resource.name = std::to_string(variable.result);
        resources_.insert(variable.result);
        facts.declared.push_back(std::move(resource));
    }

    const IdOf &idOf_;
    std::set<Id> resources_;
    std::set<Id> handleTypes_;
    std::map<Id, std::string> kernels_;
};

class FunctionReader {
public:
    /// `body` starts with its OpFunction.
    FunctionReader(const ModuleReader &reader, std::span<const Operation> body)
        : reader_(reader), body_(body) {}

    ResourceFacts read() {
        findOrigins();
        // Iterate to a fixed point. Only a loop's phi or a later store to a variable needs another round.
        for (bool grew = !facts_.origins.empty(); grew;) {
            grew = false;
            for (const Operation &operation : body_)
                grew |= spread(operation);
        }
        for (const Operation &operation : body_)
            if (operation.opcode == OpFunctionCall)
                recordCall(operation);
            else if (!operation.isDebugInfo)
                recordAccesses(operation);
        return std::move(facts_);
    }

private:
    void addOrigin(Id value, PointerOrigin::Kind kind, std::uint32_t index) {
        carried_[value].insert(facts_.origins.size());
        facts_.origins.push_back({kind, index});
    }

    void addParameter(const Operation &parameter, std::uint32_t position) {
        if (!reader_.isPointerOrHandle(parameter.type))
            return;
        if (std::optional<Resource> own = reader_.resourceOf(body_.front().result, parameter, position)) {
            addOrigin(parameter.result, PointerOrigin::Kind::Declared, facts_.declared.size());
            facts_.declared.push_back(std::move(*own));
        } else {
            addOrigin(parameter.result, PointerOrigin::Kind::Parameter, position);
        }
    }

    void findOrigins() {
        std::uint32_t parameters = 0;
        for (const Operation &operation : body_) {
            if (operation.opcode == OpFunctionParameter)
                addParameter(operation, parameters++);
            for (const Id id : operation.ids)
                if (!operation.isDebugInfo && reader_.isResource(id) && !carried_.contains(id))
                    addOrigin(id, PointerOrigin::Kind::Global, number(reader_.idOf(reader_.module[id])));
        }
    }

    [[nodiscard]] const std::set<std::uint32_t> &originsOf(Id value) const {
        static const std::set<std::uint32_t> none;
        const auto found = carried_.find(value);
        return found == carried_.end() ? none : found->second;
    }

    bool pass(Id from, Id to) {
        bool grew = false;
        if (from != to)
            for (const std::uint32_t origin : originsOf(from))
                grew |= carried_[to].insert(origin).second;
        return grew;
    }

    /// Returns true if the result inherits an operand's origins, as in a load of a handle or a local pointer.
    [[nodiscard]] bool propagates(const Operation &operation) const {
        if (operation.opcode == OpLoad)
            return reader_.holdsHandle(operation.type) ||
                   (reader_.isPointerOrHandle(operation.type) && reader_.isLocalPointer(operation[0]));
        return forwards(operation.opcode) && reader_.isPointerOrHandle(operation.type);
    }

    [[nodiscard]] Id variableUnder(Id pointer) const {
        const Operation *at = &reader_.module[pointer];
        while (
            (at->opcode == OpAccessChain || at->opcode == OpInBoundsAccessChain || at->opcode == OpBitcast) &&
            reader_.module[(*at)[0]].position < at->position)
            at = &reader_.module[(*at)[0]];
        return at->result;
    }

    bool spread(const Operation &operation) {
        if (operation.opcode == OpStore && reader_.isLocalPointer(operation[0]))
            return pass(operation[1], variableUnder(operation[0]));
        bool grew = false;
        if (propagates(operation))
            for (const Id id : operation.ids)
                grew |= pass(id, operation.result);
        return grew;
    }

    void recordAccesses(const Operation &operation) {
        const bool keepsTrack =
            propagates(operation) || (operation.opcode == OpStore && reader_.isLocalPointer(operation[0]));
        for (std::size_t index = 0; index < operation.ids.size(); ++index) {
            const Id id = operation.ids[index];
            if (reader_.isLocalPointer(id) || (keepsTrack && !reader_.isResource(id)))
                continue;
            for (const std::uint32_t origin : originsOf(id))
                facts_.origins[origin].accesses.push_back(
                    {keepsTrack ? Access::Kind::Reference : effectOf(operation, index),
                     reader_.idOf(operation)});
        }
    }

    void recordCall(const Operation &operation) {
        ResourceCall call{reader_.idOf(operation), reader_.idOf(reader_.module[operation[0]])};
        for (std::uint32_t argument = 0; argument + 1 < operation.operands.size(); ++argument)
            for (const std::uint32_t origin : originsOf(operation[argument + 1]))
                call.pointerArguments.push_back({argument, origin});
        facts_.calls.push_back(std::move(call));
    }

    const ModuleReader &reader_;
    std::span<const Operation> body_;
    std::unordered_map<Id, std::set<std::uint32_t>> carried_;
    ResourceFacts facts_{.analysed = true};
};

} // namespace

ModuleResources findResources(const Words &words, const IdOf &idOf) {
    const ModuleReader reader(words, idOf);
    ModuleResources found{reader.facts};
    const std::vector<Operation> &operations = reader.module.operations();
    for (auto start = operations.begin(); start != operations.end();) {
        const auto end = std::ranges::find(start + 1, operations.end(), OpFunction, &Operation::opcode);
        if (start->opcode == OpFunction)
            found.functions[start->result] = FunctionReader(reader, {start, end}).read();
        start = end;
    }
    return found;
}

} // namespace irscope::spirv
