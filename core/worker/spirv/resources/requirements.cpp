#include "worker/spirv/resources/requirements.h"

#include <algorithm>
#include <set>

namespace irscope::spirv {
namespace {

using spv::Capability;
using spv::ExecutionMode;

constexpr std::pair<Capability, const char *> ofCapabilities[] = {
    {Capability::Int8, "shaderInt8"},
    {Capability::Int16, "shaderInt16"},
    {Capability::Int64, "shaderInt64"},
    {Capability::Float16, "shaderFloat16"},
    {Capability::Float64, "shaderFloat64"},
    {Capability::StorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {Capability::StorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {Capability::UniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {Capability::UniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {Capability::StoragePushConstant8, "storagePushConstant8"},
    {Capability::StoragePushConstant16, "storagePushConstant16"},
    {Capability::StorageInputOutput16, "storageInputOutput16"},
    {Capability::StorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"},
    {Capability::StorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"},
    {Capability::StorageImageMultisample, "shaderStorageImageMultisample"},
    {Capability::ImageGatherExtended, "shaderImageGatherExtended"},
    {Capability::ImageCubeArray, "imageCubeArray"},
    {Capability::SampledCubeArray, "imageCubeArray"},
    {Capability::VariablePointers, "variablePointers"},
    {Capability::VariablePointersStorageBuffer, "variablePointersStorageBuffer"},
    {Capability::PhysicalStorageBufferAddresses, "bufferDeviceAddress"},
    {Capability::VulkanMemoryModel, "vulkanMemoryModel"},
    {Capability::VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"},
    {Capability::RuntimeDescriptorArray, "runtimeDescriptorArray"},
    {Capability::Geometry, "geometryShader"},
    {Capability::Tessellation, "tessellationShader"},
    {Capability::ClipDistance, "shaderClipDistance"},
    {Capability::CullDistance, "shaderCullDistance"},
    {Capability::SampleRateShading, "sampleRateShading"},
    {Capability::DrawParameters, "shaderDrawParameters"},
    {Capability::MultiView, "multiview"}};

/// Each name ends in the width that the mode is for.
constexpr std::pair<ExecutionMode, const char *> ofModes[] = {
    {ExecutionMode::DenormPreserve, "shaderDenormPreserveFloat"},
    {ExecutionMode::DenormFlushToZero, "shaderDenormFlushToZeroFloat"},
    {ExecutionMode::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat"},
    {ExecutionMode::RoundingModeRTE, "shaderRoundingModeRTEFloat"},
    {ExecutionMode::RoundingModeRTZ, "shaderRoundingModeRTZFloat"}};

} // namespace

void addRequirements(EntryPoint &entry, const Declarations &module) {
    using enum spv::Op;
    std::set<std::string> features;
    std::set<std::string> properties;
    for (const Statement &statement : module.statements()) {
        if (statement.opcode == OpCapability) {
            for (const auto &[capability, name] : ofCapabilities)
                if (Capability{statement[0]} == capability)
                    features.insert(name);
        } else if (statement.opcode == OpExecutionMode) {
            for (const auto &[mode, name] : ofModes)
                if (ExecutionMode{statement[1]} == mode)
                    properties.insert(name + std::to_string(statement[2]));
        } else if (statement.opcode == OpExecutionModeId &&
                   ExecutionMode{statement[1]} == ExecutionMode::LocalSizeId) {
            features.insert("maintenance4");
        } else if (statement.opcode >= OpAtomicLoad && statement.opcode <= OpAtomicXor) {
            const Statement &pointer = module[module[statement[0]].type];
            if (module[pointer[1]].opcode == OpTypeInt && module[pointer[1]][0] == 64)
                features.insert(spv::StorageClass{pointer[0]} == spv::StorageClass::Workgroup
                                    ? "shaderSharedInt64Atomics"
                                    : "shaderBufferInt64Atomics");
        } else if (statement.opcode >= OpSpecConstantTrue && statement.opcode <= OpSpecConstant) {
            if (const auto id = module.decoration(statement.result, spv::Decoration::SpecId))
                entry.constants.push_back(
                    {module.name(statement.result), *id, module.printType(statement.type)});
        }
    }
    entry.features.assign(features.begin(), features.end());
    entry.properties.assign(properties.begin(), properties.end());
    std::ranges::sort(entry.constants, {}, &SpecializationConstant::id);
}

} // namespace irscope::spirv
