#include "passes/images/image_type.h"
#include "passes/resources/functions.h"
#include "passes/resources/kernel_plan.h"
#include "passes/resources/resource.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

class EntryPoint {
public:
    EntryPoint(const KernelPlan &plan, const Remarks &remarks)
        : plan_(plan), remarks_(remarks), kernel_(*plan.kernel), module_(*kernel_.getParent()),
          builder_(module_.getContext()) {}

    void make() {
        moveToEntry(builder_, kernel_);
        for (auto [argument, plan] : zip_equal(kernel_.args(), plan_.arguments)) {
            Value *value = plan.kind == KernelArgument::Buffer         ? buffer(argument, plan)
                           : plan.kind == KernelArgument::Handle       ? handle(argument, plan)
                           : plan.kind == KernelArgument::PushConstant ? pushConstant(argument, plan)
                                                                       : workgroupArray(argument, plan);
            argument.mutateType(value->getType());
            argument.replaceAllUsesWith(value);
            replacements_.push_back(value);
        }
        for (auto [argument, value] : zip_equal(kernel_.args(), replacements_))
            if (isa<Instruction>(value))
                value->takeName(&argument);
        replaceFunction();
    }

private:
    void report(const Argument &argument, const char *tag, const std::string &what) {
        remarks_.passed(kernel_, tag, names_(argument) + " of " + names_(kernel_) + " becomes " + what);
    }

    void describe(const Argument &argument, const ArgumentPlan &plan, unsigned number) {
        const bool isConstant = argument.getType() == builder_.getPtrTy(space::constant);
        described_.push_back({plan.kind, resourceNameOf(argument).substr(kernel_.getName().size() + 1),
                              plan.type, number,
                              isConstant || noteOn(argument, "kernel_arg_type_qual").contains("restrict")});
    }

    Value *buffer(const Argument &argument, const ArgumentPlan &plan) {
        const std::string name = resourceNameOf(argument);
        Value *handle = fetchBuffer(builder_, ArrayType::get(plan.type, 0), plan.isWritable, plan.number,
                                    builder_.CreateGlobalString(name, "name." + name, 0));
        if (argument.hasName())
            handle->setName(argument.getName() + ".handle");
        describe(argument, plan, plan.number);
        report(argument, "Buffer",
               formatv("a {0} storage buffer at set 0, binding {1}",
                       plan.isWritable ? "writable" : "read-only", plan.number));
        return elementPointer(builder_, handle, builder_.getInt32(0));
    }

    /// The handle keeps OpenCL's type, which helpers take, until legalize-vulkan lowers the image functions.
    Value *handle(const Argument &argument, const ArgumentPlan &plan) {
        const std::string name = resourceNameOf(argument);
        const std::optional<ImageType> image = imageTypeOf(*plan.type);
        std::string descriptor = image ? image->descriptorType() : "sampler";
        std::ranges::replace(descriptor, '_', ' ');
        describe(argument, plan, plan.number);
        report(argument, image ? "Image" : "Sampler",
               formatv("a {0} at set 0, binding {1}", descriptor, plan.number));
        return fetchHandle(builder_, plan.type, plan.number,
                           builder_.CreateGlobalString(name, "name." + name, 0));
    }

    GlobalVariable &pushConstants() {
        if (block_)
            return *block_;
        SmallVector<Type *> members;
        for (const ArgumentPlan &plan : plan_.arguments)
            if (plan.kind == KernelArgument::PushConstant)
                members.push_back(plan.type);
        const std::string name = kernel_.getName().str() + ".arguments";
        block_ = new GlobalVariable(module_, StructType::create(members, name), false,
                                    GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                    GlobalValue::NotThreadLocal, space::pushConstant, true);
        block_->setVisibility(GlobalValue::HiddenVisibility);
        return *block_;
    }

    Value *pushConstant(const Argument &argument, const ArgumentPlan &plan) {
        auto *type = cast<StructType>(pushConstants().getValueType());
        const uint64_t offset = module_.getDataLayout().getStructLayout(type)->getElementOffset(plan.number);
        describe(argument, plan, offset);
        report(argument, "PushConstant", "the push constant at offset " + std::to_string(offset));
        Value *value = builder_.CreateLoad(plan.type, builder_.CreateStructGEP(type, block_, plan.number));
        if (!argument.hasByValAttr())
            return value;
        // The kernel may write to its own copy.
        IRBuilder<> top(&kernel_.getEntryBlock(), kernel_.getEntryBlock().begin());
        AllocaInst *copy = top.CreateAlloca(plan.type, argument.getType()->getPointerAddressSpace());
        copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
        builder_.CreateStore(value, copy);
        return copy;
    }

    Value *workgroupArray(const Argument &argument, const ArgumentPlan &plan) {
        Type *type = ArrayType::get(plan.type, plan.number);
        // An array without a length is a declaration, so that no pass concludes anything from its size.
        auto *array = new GlobalVariable(
            module_, type, false, plan.number ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
            plan.number ? UndefValue::get(type) : nullptr, resourceNameOf(argument), nullptr,
            GlobalValue::NotThreadLocal, space::workgroup);
        array->setAlignment(
            std::max(module_.getDataLayout().getABITypeAlign(type), argument.getParamAlign().valueOrOne()));
        if (plan.number == 0) {
            const unsigned id = nextLengthId_++;
            setSpecializedLength(*array, {id, unsigned(module_.getDataLayout().getTypeAllocSize(plan.type))});
            describe(argument, plan, id);
            report(argument, "WorkgroupArray",
                   formatv("the workgroup array {0}, whose length is the specialisation constant {1}",
                           names_(*array), id));
            return array;
        }
        report(argument, "WorkgroupArray",
               formatv("the workgroup array {0} of {1} elements", names_(*array), plan.number));
        return array;
    }

    void replaceFunction() {
        LLVMContext &context = module_.getContext();
        Function &entry = moveBody(kernel_, FunctionType::get(builder_.getVoidTy(), false));
        entry.setAttributes(AttributeList::get(context, kernel_.getAttributes().getFnAttrs(), {}, {}));
        entry.setCallingConv(CallingConv::C);
        entry.setLinkage(GlobalValue::ExternalLinkage);
        entry.addFnAttr("hlsl.shader", "compute");
        setWorkgroupSize(entry, plan_.size);
        forgetMemoryEffects(entry);

        // The other metadata describes the old signature, or asks for execution modes that only OpenCL has.
        entry.eraseMetadataIf([](unsigned kind, MDNode *) { return kind != LLVMContext::MD_dbg; });
        setArguments(entry, described_);
        kernel_.replaceAllUsesWith(&entry);
        kernel_.eraseFromParent();
        remarks_.passed(entry, "EntryPoint",
                        names_(entry) + " becomes a compute entry point " +
                            (plan_.size ? "with workgroups of " + printWorkgroupSize(*plan_.size)
                                        : "whose workgroup size is the specialisation constants 0, 1 and 2"));
    }

    const KernelPlan &plan_;
    const Remarks &remarks_;
    Function &kernel_;
    Module &module_;
    IRBuilder<> builder_;
    ValueNames names_;
    GlobalVariable *block_ = nullptr;
    std::vector<Value *> replacements_;
    std::vector<KernelArgument> described_;
    unsigned nextLengthId_ = SpecializedLength::firstId;
};

} // namespace

void makeEntryPoint(const KernelPlan &plan, const Remarks &remarks) {
    EntryPoint(plan, remarks).make();
}

} // namespace irscope
