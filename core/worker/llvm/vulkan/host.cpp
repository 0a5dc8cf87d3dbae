#include "worker/llvm/vulkan/host.h"

#include "passes/images/image_type.h"
#include "passes/resources/interface.h"
#include "passes/resources/resource.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

using namespace llvm;

namespace irscope::vulkan {
namespace {

using Kind = Resource::Kind;

/// Prints a type as the reflection of SPIR-V does.
std::string glslName(const Type &type) {
    if (type.isArrayTy()) {
        std::string text = glslName(*type.getArrayElementType());
        return text.insert(std::min(text.find('['), text.size()),
                           '[' + std::to_string(type.getArrayNumElements()) + ']');
    }
    if (const auto *record = dyn_cast<StructType>(&type))
        return record->hasName() ? record->getName().str() : "struct";
    const unsigned bits = type.getScalarSizeInBits();
    const std::string width = bits == 32 ? "" : std::to_string(bits);
    const bool isInteger = type.isIntOrIntVectorTy();
    if (const auto *vector = dyn_cast<FixedVectorType>(&type))
        return (isInteger    ? 'u' + width
                : bits == 64 ? "d"
                : bits == 32 ? ""
                             : 'f' + width) +
               "vec" + std::to_string(vector->getNumElements());
    return type.isDoubleTy() ? "double" : (isInteger ? "uint" : "float") + width + (bits == 32 ? "" : "_t");
}

/// Returns the resource that passes the test, which is `added` if there was none.
Resource &findOrAdd(ResourceFacts &reflection, Resource added, function_ref<bool(const Resource &)> test) {
    const auto found = find_if(reflection.declared, test);
    return found == reflection.declared.end() ? reflection.declared.emplace_back(std::move(added)) : *found;
}

void addHandle(ResourceFacts &reflection, const KernelArgument &argument, const std::string &name) {
    const std::optional<ImageType> image = imageTypeOf(*argument.type);
    std::string type = "sampler";
    if (image)
        type = formatv("{0}{1}{2}", image->isReadOnly ? "texture" : "image",
                       image->isBuffer() ? "Buffer" : std::to_string(image->axes()) + 'D',
                       image->isArray ? "Array" : "");
    findOrAdd(reflection,
              {.kind = image ? Kind::Image : Kind::Sampler,
               .set = 0,
               .binding = argument.number,
               .type = type,
               .descriptorType = image ? image->descriptorType() : "sampler"},
              [&](const Resource &each) { return each.set == 0 && each.binding == argument.number; })
        .name = name;
}

} // namespace

void addArguments(ResourceFacts &reflection, const Function &entry) {
    for (EntryPoint &reflected : reflection.entryPoints)
        for (SpecializationConstant &constant : reflected.constants)
            constant.name = describeConstant(entry, constant.id).name;
    const std::string prefix = entry.getName().str() + '.';
    std::vector<Resource::Member> pushed;
    for (const KernelArgument &argument : argumentsOf(entry)) {
        const std::string name = prefix + argument.name;
        const std::string type = glslName(*argument.type);
        if (argument.kind == KernelArgument::PushConstant) {
            pushed.push_back({argument.name, type, argument.number});
        } else if (argument.kind == KernelArgument::Handle) {
            addHandle(reflection, argument, name);
        } else if (argument.kind == KernelArgument::Buffer) {
            findOrAdd(reflection,
                      {.kind = Kind::StorageBuffer,
                       .set = 0,
                       .binding = argument.number,
                       .type = "struct",
                       .members = {{"0", type + "[]", 0}},
                       .descriptorType = "storage_buffer"},
                      [&](const Resource &each) { return each.set == 0 && each.binding == argument.number; })
                .name = name;
        } else {
            reflection.declared.push_back(
                {.name = name,
                 .kind = Kind::Workgroup,
                 .type = type,
                 .lengthId = argument.number,
                 .elementBytes = std::uint32_t(entry.getDataLayout().getTypeAllocSize(argument.type))});
        }
    }
    if (pushed.empty())
        return;
    Resource &block = findOrAdd(reflection, {.kind = Kind::PushConstant},
                                [](const Resource &each) { return each.kind == Kind::PushConstant; });
    block.name = block.type = prefix + "arguments";
    block.members = std::move(pushed);
}

std::vector<std::string> warningsForHost(const ResourceFacts &reflection, const Function &entry) {
    const DataLayout &layout = entry.getDataLayout();
    std::vector<std::string> warnings;
    for (const EntryPoint &reflected : reflection.entryPoints)
        for (const SpecializationConstant &constant : reflected.constants)
            if (const HostConstant host = describeConstant(entry, constant.id); !host.meaning.empty())
                warnings.push_back(
                    formatv("the host must set {0} with the specialisation constant {1}; {2} otherwise",
                            host.meaning, constant.id, host.otherwise));

    const auto check = [&](uint64_t needed, uint64_t guaranteed, StringRef what, StringRef limit) {
        if (needed > guaranteed)
            warnings.push_back(formatv("{0} needs {1} {2}, and Vulkan guarantees only {3} ({4})",
                                       entry.getName(), needed, what, guaranteed, limit));
    };
    const WorkgroupSize size = workgroupSizeOf(entry);
    check(SaturatingMultiply<uint64_t>(uint64_t(size[0]) * size[1], size[2]), 128,
          "invocations in a workgroup", "maxComputeWorkGroupInvocations");
    check(size[2], 64, "invocations along z", "maxComputeWorkGroupSize");

    uint64_t pushedBytes = 0;
    for (const KernelArgument &argument : argumentsOf(entry))
        if (argument.kind == KernelArgument::PushConstant)
            pushedBytes = argument.number + layout.getTypeAllocSize(argument.type);
    check(pushedBytes, 128, "bytes of push constants", "maxPushConstantsSize");

    uint64_t sharedBytes = 0;
    for (const GlobalVariable &variable : entry.getParent()->globals())
        if (variable.getAddressSpace() == space::workgroup)
            sharedBytes += layout.getTypeAllocSize(variable.getValueType());
    check(sharedBytes, 16384, "bytes of workgroup memory", "maxComputeSharedMemorySize");

    const auto count = [&](std::initializer_list<StringRef> types) {
        std::set<std::pair<std::int64_t, std::int64_t>> bindings;
        for (const Resource &each : reflection.declared)
            if (is_contained(types, each.descriptorType))
                bindings.emplace(each.set, each.binding);
        return bindings.size();
    };
    check(count({"storage_buffer"}), 4, "storage buffers", "maxPerStageDescriptorStorageBuffers");
    check(count({"storage_image", "storage_texel_buffer"}), 4, "storage images",
          "maxPerStageDescriptorStorageImages");
    check(count({"sampled_image", "uniform_texel_buffer"}), 16, "sampled images",
          "maxPerStageDescriptorSampledImages");
    check(count({"sampler"}), 16, "samplers", "maxPerStageDescriptorSamplers");
    return warnings;
}

} // namespace irscope::vulkan
