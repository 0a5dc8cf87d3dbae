#include "worker/spirv/resources/entry_points.h"

#include "worker/spirv/resources/requirements.h"

#include <algorithm>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::ExecutionModel;
using Id = Declarations::Id;

struct StageNames {
    const char *full = "shader";
    const char *brief = "shader";
};

StageNames namesOf(ExecutionModel model) {
    using enum ExecutionModel;
    static const std::map<ExecutionModel, StageNames> stages{
        {Vertex, {"vertex", "vert"}},
        {TessellationControl, {"tessellation control", "tesc"}},
        {TessellationEvaluation, {"tessellation evaluation", "tese"}},
        {Geometry, {"geometry", "geom"}},
        {Fragment, {"fragment", "frag"}},
        {GLCompute, {"compute", "comp"}},
        {Kernel, {"kernel", "kernel"}},
        {TaskNV, {"task", "task"}},
        {TaskEXT, {"task", "task"}},
        {MeshNV, {"mesh", "mesh"}},
        {MeshEXT, {"mesh", "mesh"}},
        {RayGenerationKHR, {"ray generation", "rgen"}},
        {IntersectionKHR, {"intersection", "rint"}},
        {AnyHitKHR, {"any hit", "rahit"}},
        {ClosestHitKHR, {"closest hit", "rchit"}},
        {MissKHR, {"miss", "rmiss"}},
        {CallableKHR, {"callable", "rcall"}}};
    const auto found = stages.find(model);
    return found == stages.end() ? StageNames() : found->second;
}

void addWorkgroupSize(EntryPoint &entry, const Statement &declaration, const Declarations &module) {
    const auto readSize = [&](const Statement &list, std::size_t first) {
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
    for (const Statement &other : module.globals()) {
        const bool isMode = (other.opcode == OpExecutionMode || other.opcode == OpExecutionModeId) &&
                            other[0] == declaration[1];
        if (isMode && spv::ExecutionMode{other[1]} == spv::ExecutionMode::LocalSize)
            entry.workgroupSize = {other[2], other[3], other[4]};
        if (isMode && spv::ExecutionMode{other[1]} == spv::ExecutionMode::LocalSizeId)
            readSize(other, 2);
        // This constant overrides the execution modes, which come before it.
        if ((other.opcode == OpConstantComposite || other.opcode == OpSpecConstantComposite) &&
            (ExecutionModel{declaration[0]} == ExecutionModel::GLCompute || !entry.workgroupSize.empty()) &&
            module.decoration(other.result, Decoration::BuiltIn) == number(spv::BuiltIn::WorkgroupSize))
            readSize(other, 0);
    }
}

/// Assigns the locations and components of one variable, by the rules of Vulkan's shader interfaces.
class SlotReader {
public:
    SlotReader(const Declarations &module, std::vector<InterfaceSlot> &slots)
        : module_(module), slots_(slots) {}

    void read(const Statement &variable, ExecutionModel model) {
        const Statement *type = &module_[module_[variable.type][1]];
        const Id block = module_.withoutArrays(*type).result;
        if (module_.decoration(variable.result, Decoration::BuiltIn) ||
            module_.decoration(block, Decoration::BuiltIn, 0))
            return;
        InterfaceSlot slot{.name = module_.name(variable.result)};
        slot.isPerPatch = module_.decoration(variable.result, Decoration::Patch) ||
                          module_.decoration(block, Decoration::Patch, 0);
        if (!slot.isPerPatch && isArray(*type) && hasElementPerVertex(variable, model))
            type = &module_.partOf(*type);
        slot.type = module_.printType(type->result);
        slot.firstComponent = module_.decoration(variable.result, Decoration::Component).value_or(0);
        location_ = module_.decoration(variable.result, Decoration::Location).value_or(0);
        add(*type, slot);
    }

private:
    /// No device has as many locations, and an array's length could be any number.
    static constexpr std::size_t maxParts = 4096;

    [[nodiscard]] bool hasElementPerVertex(const Statement &variable, ExecutionModel model) const {
        using enum ExecutionModel;
        if (spv::StorageClass{variable[0]} == spv::StorageClass::Output)
            return model == TessellationControl || model == MeshNV || model == MeshEXT;
        return model == TessellationControl || model == TessellationEvaluation || model == Geometry ||
               module_.decoration(variable.result, Decoration::PerVertexKHR);
    }

    void add(const Statement &type, InterfaceSlot slot) {
        if (++parts_ > maxParts)
            return;
        if (type.opcode == OpTypeArray || type.opcode == OpTypeMatrix) {
            const std::uint32_t count = type.opcode == OpTypeArray ? module_.valueOf(type[1]) : type[1];
            for (std::uint32_t i = 0; i < count && parts_ < maxParts; ++i)
                add(module_.partOf(type), slot);
        } else if (type.opcode == OpTypeStruct) {
            const std::string prefix = slot.name.empty() ? "" : slot.name + '.';
            for (std::uint32_t i = 0; i < type.operands().size(); ++i) {
                const std::string name = module_.name(type.result, i);
                slot.name = prefix + (name.empty() ? std::to_string(i) : name);
                slot.type = module_.printType(type[i]);
                slot.firstComponent = module_.decoration(type.result, Decoration::Component, i).value_or(0);
                location_ = module_.decoration(type.result, Decoration::Location, i).value_or(location_);
                add(module_.partOf(type, i), slot);
            }
        } else {
            addVector(type, std::move(slot));
        }
    }

    /// A location has four components, and a 64-bit number takes two.
    void addVector(const Statement &type, InterfaceSlot slot) {
        const bool isVector = type.opcode == OpTypeVector;
        const Statement &scalar = isVector ? module_.partOf(type) : type;
        slot.scalar = module_.printType(scalar.result);
        for (std::uint32_t left = (isVector ? std::min(type[1], 4U) : 1) * (scalar[0] == 64 ? 2 : 1);
             left > 0; left -= slot.components) {
            slot.location = location_++;
            slot.components = std::min(left, 4U);
            slots_.push_back(slot);
        }
    }

    const Declarations &module_;
    std::vector<InterfaceSlot> &slots_;
    std::uint32_t location_ = 0;
    std::size_t parts_ = 0;
};

} // namespace

EntryPoint entryPointOf(const Statement &declaration, const Declarations &module) {
    const ExecutionModel model{declaration[0]};
    EntryPoint entry{.name = declaration.stringAt(2), .stage = namesOf(model).full};
    if (model != ExecutionModel::Kernel)
        addRequirements(entry, module);
    addWorkgroupSize(entry, declaration, module);
    for (const Statement::IdRef &ref : declaration.ids()) {
        const bool isInput = module.pointsInto(ref.id, spv::StorageClass::Input);
        if (isInput || module.pointsInto(ref.id, spv::StorageClass::Output))
            SlotReader(module, isInput ? entry.inputs : entry.outputs).read(module[ref.id], model);
    }
    return entry;
}

std::string shortStageOf(const Statement &declaration) {
    return namesOf(ExecutionModel{declaration[0]}).brief;
}

} // namespace irscope::spirv
