#include "base/function_names.h"
#include "llvm_versions/ir.h"
#include "worker/llvm/record/facts.h"
#include "worker/llvm/record/resource_members.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <map>

namespace irscope {
namespace {

Resource::Kind kindOf(IrResource::Kind kind) {
    using enum Resource::Kind;
    return std::array{StorageBuffer, UniformBuffer,        Image, Sampler, PushConstant, Workgroup, Global,
                      Constant,      AccelerationStructure}
        .at(number(kind));
}

/// Returns the name of the `VkDescriptorType`; empty if the IR does not tell.
std::string descriptorTypeOf(const IrResource &resource) {
    using enum IrResource::Kind;
    if (!resource.binding || !resource.registerClass.empty())
        return {};
    if (resource.kind != Image)
        return resource.kind == StorageBuffer   ? "storage_buffer"
               : resource.kind == UniformBuffer ? "uniform_buffer"
               : resource.kind == Sampler       ? "sampler"
                                                : "";
    // The parameters are those of OpTypeImage.
    constexpr unsigned buffer = 5, subpassData = 6;
    const auto *image = llvm::dyn_cast_or_null<llvm::TargetExtType>(resource.contents);
    if (!image || image->getNumIntParameters() < 5 || image->getIntParameter(4) == 0)
        return {};
    const bool isStorage = image->getIntParameter(4) == 2;
    if (image->getIntParameter(0) == buffer)
        return isStorage ? "storage_texel_buffer" : "uniform_texel_buffer";
    return image->getIntParameter(0) == subpassData   ? "input_attachment"
           : image->getName() == "spirv.SampledImage" ? "combined_image_sampler"
           : isStorage                                ? "storage_image"
                                                      : "sampled_image";
}

/// Returns "kernel.argument", as the source has them.
std::string plainNameOf(const llvm::Argument &argument) {
    std::string name = resourceNameOf(argument);
    if (const llvm::StringRef kernel = argument.getParent()->getName(); kernel.starts_with("_Z"))
        name.replace(0, kernel.size(), identifierOf(kernel));
    if (name.ends_with(".coerce"))
        name.resize(name.rfind('.'));
    return name;
}

Resource plain(const IrResource &found, const llvm::DataLayout &layout) {
    Resource resource{.name = found.name,
                      .kind = kindOf(found.kind),
                      .set = found.set ? *found.set : Resource::none,
                      .binding = found.binding ? *found.binding : Resource::none,
                      .count = found.count,
                      .descriptorType = descriptorTypeOf(found),
                      .registerClass = found.registerClass};
    if (const auto *argument = llvm::dyn_cast_or_null<llvm::Argument>(found.identity.origin))
        resource.name = plainNameOf(*argument) + '+' + std::to_string(found.identity.offset);
    if (found.contents)
        resource.type = textOf(*found.contents);
    if (resource.kind != Resource::Kind::Global)
        resource.members = membersOf(found.contents, layout);
    return resource;
}

/// Returns true for the variables by which CUDA and HIP give a thread its position, or name a module.
bool isBuiltin(const llvm::GlobalVariable &variable) {
    const llvm::StringRef name = variable.getName();
    return versions::isGpu(versions::tripleOf(*variable.getParent())) &&
           (name.starts_with("__hip_cuid_") || name.starts_with("__oclc_") ||
            llvm::is_contained<std::initializer_list<llvm::StringRef>>(
                {"threadIdx", "blockIdx", "blockDim", "gridDim"}, name));
}

bool isResource(const llvm::GlobalVariable &variable) {
    const auto *data = variable.hasInitializer() ? variable.getInitializer() : nullptr;
    const auto isFetch = [](const llvm::User *user) { return isResourceFetch(*user); };
    const bool isLiteral = variable.isConstant() && variable.hasPrivateLinkage() && data &&
                           data->getType()->isArrayTy() &&
                           data->getType()->getArrayElementType()->isIntegerTy(8) &&
                           (variable.hasGlobalUnnamedAddr() ||
                            (!variable.use_empty() && llvm::all_of(variable.users(), isFetch)));
    // AMDGPU's back end gathers a kernel's shared variables in one of these.
    const bool isLlvms = variable.getName().starts_with("llvm.") && !variable.getName().ends_with(".lds");
    return !isLiteral && !isLlvms && !isBuiltin(variable);
}

std::optional<Resource> resourceOfKernel(const llvm::Argument &argument) {
    const llvm::Type &type = *argument.getType();
    if (argument.hasByValAttr() || argument.hasByRefAttr() || (!type.isPointerTy() && !isHandleType(type)))
        return std::nullopt;
    Resource resource{.name = plainNameOf(argument),
                      .kind = Resource::Kind::StorageBuffer,
                      .type = noteOn(argument, "kernel_arg_type").str()};
    if (resource.type.empty())
        resource.type = textOf(type);
    if (!type.isPointerTy())
        resource.kind =
            type.getTargetExtName() == "spirv.Sampler" ? Resource::Kind::Sampler : Resource::Kind::Image;
    else if (type.getPointerAddressSpace() == space::workgroup)
        resource.kind = Resource::Kind::Workgroup;
    return resource;
}

std::optional<EntryPoint> entryPointOf(const llvm::Function &function) {
    EntryPoint entry{.name = function.getName().str(),
                     .stage = function.getFnAttribute("hlsl.shader").getValueAsString().str()};
    if (entry.stage.empty() && !hasKernelConvention(function))
        return std::nullopt;
    if (entry.stage.empty())
        entry.stage = "kernel";
    llvm::SmallVector<llvm::StringRef> extents;
    function.getFnAttribute("hlsl.numthreads").getValueAsString().split(extents, ',');
    for (const llvm::StringRef extent : extents)
        if (std::uint32_t value = 0; !extent.getAsInteger(10, value))
            entry.workgroupSize.push_back(value);
    if (const llvm::MDNode *required = function.getMetadata("reqd_work_group_size");
        required && entry.workgroupSize.empty())
        for (const llvm::MDOperand &operand : required->operands())
            if (const auto *extent = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
                entry.workgroupSize.push_back(extent->getLimitedValue(UINT32_MAX));
    if (entry.workgroupSize.size() != 3)
        entry.workgroupSize.clear();
    return entry;
}

class FunctionReader {
public:
    FunctionReader(const llvm::Function &function, ValueIds &ids)
        : function_(function), ids_(ids), found_(findAccesses(function)) {}

    ResourceFacts read() {
        if (std::optional<EntryPoint> entry = entryPointOf(function_)) {
            entry->function = ids_.globalState(function_).version.id;
            facts_.entryPoints.push_back(std::move(*entry));
        }
        for (const FunctionAccesses::Parameter &parameter : found_.parameters)
            addParameter(parameter);
        for (const FunctionAccesses::Resource &resource : found_.resources)
            addResource(resource);
        addMentions();
        for (const FunctionAccesses::Call &call : found_.calls)
            addCall(call);
        return std::move(facts_);
    }

private:
    void add(PointerOrigin::Kind kind, std::uint32_t index, const Accesses &accesses) {
        using enum Access::Kind;
        PointerOrigin &origin = facts_.origins.emplace_back(PointerOrigin{kind, index});
        for (const auto &[how, list] :
             {std::pair(Read, &accesses.reads), std::pair(Write, &accesses.writes),
              std::pair(Atomic, &accesses.atomics), std::pair(Escape, &accesses.escapes)})
            for (const llvm::Instruction *instruction : *list)
                origin.accesses.push_back({how, ids_.local(instruction)});
    }

    void declare(Resource resource, const Accesses &accesses) {
        add(PointerOrigin::Kind::Declared, facts_.declared.size(), accesses);
        facts_.declared.push_back(std::move(resource));
    }

    void addParameter(const FunctionAccesses::Parameter &parameter) {
        const llvm::Argument &argument = *parameter.argument;
        // clspv leaves a kernel its arguments after it has replaced their uses with fetches.
        const bool isReplaced = argument.use_empty() && llvm::any_of(found_.resources, [](const auto &other) {
                                    return !other.resource.identity.operands.empty();
                                });
        std::optional<Resource> resource =
            hasKernelConvention(function_) && !isReplaced ? resourceOfKernel(argument) : std::nullopt;
        if (!resource) {
            add(PointerOrigin::Kind::Parameter, argument.getArgNo(), parameter.accesses);
            return;
        }
        resource->id = ids_.local(&argument);
        declare(std::move(*resource), parameter.accesses);
    }

    void addResource(const FunctionAccesses::Resource &found) {
        origins_[found.resource.identity] = facts_.origins.size();
        if (const auto *global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(found.resource.identity.origin))
            add(PointerOrigin::Kind::Global, number(ids_.globalState(*global).version.id), found.accesses);
        else
            declare(plain(found.resource, function_.getDataLayout()), found.accesses);
        facts_.origins.back().members =
            usedMembers(found.resource, found.accesses, function_.getDataLayout());
    }

    /// Adds a reference for each fetch, so that an unused resource still leads to an instruction.
    void addMentions() {
        for (const llvm::Instruction &instruction : llvm::instructions(function_))
            if (isResourceFetch(instruction))
                facts_.origins[origins_.at(resourceOf(instruction)->identity)].accesses.push_back(
                    {Access::Kind::Reference, ids_.local(&instruction)});
    }

    void addCall(const FunctionAccesses::Call &found) {
        ResourceCall call{ids_.local(found.instruction),
                          found.callee ? ids_.globalState(*found.callee).version.id : ValueId::None};
        for (const FunctionAccesses::PointerArgument &carried : found.pointerArguments) {
            if (!carried.isParameter)
                facts_.origins[found_.parameters.size() + carried.index].members = {Resource::whole};
            call.pointerArguments.push_back(
                {carried.argument,
                 static_cast<std::uint32_t>(carried.index +
                                            (carried.isParameter ? 0 : found_.parameters.size()))});
        }
        facts_.calls.push_back(std::move(call));
    }

    const llvm::Function &function_;
    ValueIds &ids_;
    const FunctionAccesses found_;
    std::map<ResourceIdentity, std::size_t> origins_;
    ResourceFacts facts_{.analysed = true};
};

} // namespace

bool canHaveGpuResources(const llvm::Module &module) {
    const llvm::Triple triple = versions::tripleOf(module);
    return versions::isSpirOrSpirv(triple) || versions::isGpu(triple) || triple.isDXIL() ||
           llvm::any_of(module, [](const llvm::Function &function) {
               return hasKernelConvention(function) || function.hasFnAttribute("hlsl.shader") ||
                      (function.isDeclaration() && !function.use_empty() &&
                       isResourceFetch(**function.user_begin()));
           });
}

ResourceFacts resourceFactsOf(const llvm::GlobalVariable &variable, ValueIds &ids) {
    if (!isResource(variable))
        return {};
    Resource resource = plain(*resourceOf(variable), variable.getDataLayout());
    resource.id = ids.globalState(variable).version.id;
    return {.declared = {std::move(resource)}};
}

ResourceFacts resourceFactsOf(const llvm::Function &function, ValueIds &ids) {
    return function.isDeclaration() ? ResourceFacts() : FunctionReader(function, ids).read();
}

} // namespace irscope
