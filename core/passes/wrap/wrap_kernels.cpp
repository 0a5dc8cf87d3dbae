#include "passes/wrap/wrap_kernels.h"

#include "base/text.h"
#include "passes/kernels.h"
#include "passes/resources/functions.h"
#include "passes/resources/map_resources.h"
#include "passes/types/arithmetic.h"
#include "passes/wrap/wrap_plan.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

using namespace llvm;

namespace irscope {
namespace {

enum Binding : unsigned { Globals, AllocationSizes, Output, FirstInput };

struct Buffer {
    unsigned binding;
    std::string name;
    Type *contents;
    bool isWritable = false;
};

class KernelWrapper {
public:
    KernelWrapper(Module &module, const WrapPlan &plan, std::optional<WorkgroupSize> size,
                  const Remarks &remarks)
        : module_(module), plan_(plan), size_(size), remarks_(remarks), builder_(module.getContext()) {}

    void run() {
        // The code may already rely on the alignment that each global has for the old target.
        const auto alignments = map_to_vector(plan_.globals, [&](const GlobalVariable *variable) {
            return variable->getPointerAlignment(module_.getDataLayout());
        });
        retargetToVulkan(module_);
        for (const auto &[call, lowering] : plan_.builtinCalls) {
            builder_.SetInsertPoint(call);
            remarks_.passed(*call, "Builtin",
                            "replaced " + ValueNames()(*call->getCalledFunction()) + " with its Vulkan form");
            const IRBuilder<>::FastMathFlagGuard guard(builder_);
            if (isa<FPMathOperator>(call))
                builder_.setFastMathFlags(call->getFastMathFlags());
            replaceInstruction(*call, lowering(builder_, SmallVector<Value *>(call->args())));
        }
        unsigned firstAllocation = FirstInput;
        for (const WrapPlan::Kernel &kernel : plan_.kernels)
            firstAllocation = std::max(firstAllocation, makeEntryPoint(kernel));
        lowerAllocationCalls(firstAllocation);
        gatherGlobals(alignments);
        keepOnlyReachable(module_);
        for (Function &function : module_)
            if (!function.isDeclaration() && !isKernel(function)) {
                function.setLinkage(GlobalValue::InternalLinkage);
                forgetMemoryEffects(function);
            }
        for (NamedMDNode &node : make_early_inc_range(module_.named_metadata()))
            if (node.getName().starts_with("#rs_"))
                node.eraseFromParent();
    }

private:
    Value *pointerInto(const Buffer &buffer, Value *index) {
        Value *&name = names_[buffer.name];
        name = name ? name : builder_.CreateGlobalString(buffer.name, "name." + buffer.name, 0);
        return elementPointer(
            builder_, fetchBuffer(builder_, buffer.contents, buffer.isWritable, buffer.binding, name), index);
    }

    /// Builds the kernel's entry point. Returns the binding after its last input.
    unsigned makeEntryPoint(const WrapPlan::Kernel &kernel) {
        Function &function = *kernel.function;
        const std::string name = function.getName().str();
        Function *entry = Function::Create(FunctionType::get(builder_.getVoidTy(), false),
                                           GlobalValue::ExternalLinkage, 0, "entry_" + name, &module_);
        entry->addFnAttr("hlsl.shader", "compute");
        setWorkgroupSize(*entry, size_);
        builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "entry", entry));
        builder_.SetCurrentDebugLocation({});
        std::array<Value *, 3> id{};
        Value *index = nullptr;
        for (const unsigned axis : {2, 1, 0}) {
            const auto ask = [&](Intrinsic::ID what, const Twine &label) {
                return builder_.CreateIntrinsic(builder_.getInt32Ty(), what, {builder_.getInt32(axis)}, {},
                                                label + Twine("xyz"[axis]));
            };
            id[axis] = ask(Intrinsic::spv_thread_id, "");
            if (index) {
                Value *extent = ask(Intrinsic::spv_num_workgroups, "groups.");
                if (!size_)
                    extent = builder_.CreateMul(extent, ask(Intrinsic::spv_workgroup_size, "size."));
                else if ((*size_)[axis] != 1)
                    extent = builder_.CreateMul(extent, builder_.getInt32((*size_)[axis]));
                index = builder_.CreateMul(extent, index);
            }
            index = index ? builder_.CreateAdd(id[axis], index, axis ? "row" : "index") : id[axis];
        }

        SmallVector<Value *> arguments;
        unsigned binding = FirstInput;
        AllocaInst *resultSlot = nullptr;
        for (const Argument &parameter : function.args()) {
            if (parameter.getArgNo() >= kernel.inputsEnd) {
                arguments.push_back(builder_.CreateZExtOrTrunc(
                    id[kernel.axes[parameter.getArgNo() - kernel.inputsEnd]], parameter.getType()));
                continue;
            }
            Type *inMemory = parameter.getPointeeInMemoryValueType();
            AllocaInst *slot = inMemory ? builder_.CreateAlloca(inMemory) : nullptr;
            Value *value = nullptr;
            if (parameter.hasStructRetAttr()) {
                resultSlot = slot;
            } else {
                Type *type = inMemory ? inMemory : parameter.getType();
                const std::string label =
                    parameter.hasName() ? parameter.getName().str() : std::to_string(binding - FirstInput);
                value = builder_.CreateLoad(type, pointerInto({binding++, formatv("{0}.in.{1}", name, label),
                                                               ArrayType::get(type, 0)},
                                                              index));
                if (slot)
                    builder_.CreateStore(value, slot);
            }
            arguments.push_back(slot ? builder_.CreateAddrSpaceCast(slot, parameter.getType()) : value);
        }
        CallInst *call = builder_.CreateCall(&function, arguments);
        call->setCallingConv(function.getCallingConv());
        call->setAttributes(function.getAttributes().removeFnAttributes(module_.getContext()));
        Value *result = resultSlot ? builder_.CreateLoad(resultSlot->getAllocatedType(), resultSlot)
                                   : static_cast<Value *>(call);
        if (!result->getType()->isVoidTy())
            builder_.CreateStore(
                result,
                pointerInto({Output, name + ".out", ArrayType::get(result->getType(), 0), true}, index));
        builder_.CreateRetVoid();
        remarks_.passed(function, "Wrapped",
                        formatv("@entry_{0} calls @{0} for each element, with {1} and {2}", name,
                                counted(binding - FirstInput, "input"),
                                counted(kernel.axes.size(), "coordinate")));
        return binding;
    }

    void lowerAllocationCalls(unsigned firstBinding) {
        using Call = WrapPlan::AllocationCall;
        std::map<unsigned, Buffer> buffers;
        for (const Call &each : plan_.allocationCalls)
            if (each.element) {
                const Buffer buffer{firstBinding + each.allocation,
                                    "allocation." + plan_.allocations[each.allocation]->getName().str(),
                                    ArrayType::get(each.element, 0)};
                buffers.try_emplace(each.allocation, buffer).first->second.isWritable |=
                    each.kind == Call::Set;
            }
        Type *word = builder_.getInt32Ty();
        for (const Call &each : plan_.allocationCalls) {
            CallInst &call = *each.call;
            builder_.SetInsertPoint(&call);
            remarks_.passed(call, "Allocation",
                            formatv("reaches {0} through binding {1}",
                                    ValueNames()(*plan_.allocations[each.allocation]),
                                    each.element ? firstBinding + each.allocation : AllocationSizes));
            const auto extent = [&](unsigned axis) {
                return builder_.CreateLoad(
                    word, pointerInto({AllocationSizes, "allocations", ArrayType::get(word, 0)},
                                      builder_.getInt32(4 * each.allocation + 1 + axis)));
            };
            if (each.kind == Call::Dimension) {
                replaceInstruction(call, builder_.CreateZExtOrTrunc(extent(each.axis), call.getType()));
                continue;
            }
            const SmallVector<Value *> coordinates(drop_begin(call.args(), each.kind == Call::Get ? 1 : 2));
            Value *index = coordinates.back();
            for (const unsigned axis : reverse(seq<unsigned>(coordinates.size() - 1)))
                index = builder_.CreateAdd(coordinates[axis], builder_.CreateMul(extent(axis), index));
            Value *pointer = builder_.CreateGEP(
                each.element, pointerInto(buffers.at(each.allocation), builder_.getInt32(0)), index);
            if (each.kind == Call::Get)
                replaceInstruction(call, builder_.CreateLoad(call.getType(), pointer));
            else
                replaceInstruction(call, builder_.CreateStore(call.getArgOperand(1), pointer));
        }
    }

    void gatherGlobals(ArrayRef<Align> alignments) {
        const DataLayout &layout = module_.getDataLayout();
        SmallVector<Type *> members;
        SmallVector<unsigned> positions;
        StringMap<int64_t> offsets;
        uint64_t end = 0;
        for (const auto [variable, alignment] : zip_equal(plan_.globals, alignments)) {
            Type *type = variable->getValueType();
            const uint64_t natural = alignTo(end, layout.getABITypeAlign(type));
            const uint64_t offset = alignTo(natural, alignment);
            if (offset != natural)
                members.push_back(ArrayType::get(builder_.getInt8Ty(), offset - end));
            positions.push_back(members.size());
            members.push_back(type);
            offsets[variable->getName()] = int64_t(offset);
            end = offset + layout.getTypeAllocSize(type);
        }
        const Buffer block{Globals, "__GPUBlock",
                           StructType::create(module_.getContext(), members, "__GPUBlock")};
        for (const auto [variable, position] : zip_equal(plan_.globals, positions)) {
            convertUsersOfConstantsToInstructions({variable});
            DenseMap<Function *, Value *> pointers;
            for (Use &use : make_early_inc_range(variable->uses())) {
                auto *user = dyn_cast<Instruction>(use.getUser());
                if (!user)
                    continue;
                Value *&pointer = pointers[user->getFunction()];
                if (!pointer) {
                    moveToEntry(builder_, *user->getFunction());
                    remarks_.passed(*user, "Global",
                                    formatv("{0} lies at offset {1} of binding 0, where the host sets it",
                                            ValueNames()(*variable), offsets[variable->getName()]));
                    pointer = builder_.CreateAddrSpaceCast(pointerInto(block, builder_.getInt32(position)),
                                                           variable->getType());
                }
                use.set(pointer);
            }
        }
        std::string exported = ".rsov.ExportedVars:";
        for (const StringRef name : listedStrings(module_, "#rs_export_var"))
            exported += std::to_string(offsets.contains(name) ? offsets[name] : -1) + ";";
        const uint64_t size = layout.getTypeAllocSize(block.contents);
        for (const std::string &text : {exported, ".rsov.GlobalSize:" + std::to_string(size)})
            module_.getOrInsertNamedMetadata(hostStringsMetadata)
                ->addOperand(MDNode::get(module_.getContext(), MDString::get(module_.getContext(), text)));
    }

    Module &module_;
    const WrapPlan &plan_;
    std::optional<WorkgroupSize> size_; ///< Without it, the host chooses.
    const Remarks &remarks_;
    IRBuilder<> builder_;
    StringMap<Value *> names_;
};

} // namespace

std::string WrapKernelsPass::setParameter(StringRef parameter) {
    if (parameter.consume_front("local-size="))
        return parseWorkgroupSize(parameter, localSize_.emplace());
    if (!parameter.consume_front("kernel="))
        return "there is no such parameter";
    kernels_.push_back(parameter.str());
    return parameter.empty() ? "the name is missing" : "";
}

void WrapKernelsPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    SmallVector<std::string> parameters;
    for (const std::string &kernel : kernels_)
        parameters.push_back("kernel=" + kernel);
    if (localSize_)
        parameters.push_back("local-size=" + printWorkgroupSize(*localSize_));
    stream << pipelineName << (parameters.empty() ? "" : "<" + join(parameters, ";") + ">");
}

PreservedAnalyses WrapKernelsPass::run(Module &module, ModuleAnalysisManager &) {
    const Remarks remarks(pipelineName);
    const WrapPlan plan = planWrapping(module, kernels_, remarks);
    if (plan.kernels.empty())
        return PreservedAnalyses::all();
    if (const auto other = find_if(module, isKernel); other != module.end()) {
        remarks.error(*other,
                      "the module has an entry point already; name all kernels in one run of the pass");
        return PreservedAnalyses::all();
    }
    KernelWrapper(module, plan, localSize_, remarks).run();
    return PreservedAnalyses::none();
}

} // namespace irscope
