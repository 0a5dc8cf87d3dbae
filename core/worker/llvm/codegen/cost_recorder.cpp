#include "worker/llvm/codegen/cost_recorder.h"

#include "worker/llvm/codegen/assembly.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/loop_widths.h"
#include "worker/llvm/record/unit.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// Counts as the comments in assembly do, but without the saving of callee-saved registers.
void countSpill(const llvm::MachineInstr &instruction, FunctionCost &cost) {
    if (instruction.getFlag(llvm::MachineInstr::FrameSetup) ||
        instruction.getFlag(llvm::MachineInstr::FrameDestroy) || instruction.memoperands_empty())
        return;
    const llvm::TargetInstrInfo *target = instruction.getMF()->getSubtarget().getInstrInfo();
    const auto moves = [](std::optional<llvm::LocationSize> size) { return size && !size->isZero(); };
    if (moves(instruction.getRestoreSize(target)) || moves(instruction.getFoldedRestoreSize(target)))
        ++cost.reloads;
    else if (moves(instruction.getSpillSize(target)) || moves(instruction.getFoldedSpillSize(target)))
        ++cost.spills;
}

/// Counts the allocatable registers that the code names. The parts of one register share its DWARF number,
/// and a tuple of registers has none.
std::int64_t countRegisters(const llvm::MachineFunction &function) {
    const llvm::TargetRegisterInfo &target = *function.getSubtarget().getRegisterInfo();
    llvm::SmallDenseSet<unsigned, 64> named;
    for (const llvm::MachineBasicBlock &block : function)
        for (const llvm::MachineInstr &instruction : block.instrs())
            for (const llvm::MachineOperand &operand : instruction.operands())
                if (operand.isReg() && operand.getReg().isPhysical() && !operand.isImplicit() &&
                    !operand.isDebug() && function.getRegInfo().isAllocatable(operand.getReg()))
                    named.insert(operand.getReg().id());
    llvm::SmallDenseSet<std::int64_t, 64> numbers;
    const auto add = [&](llvm::MCRegister physical) {
        const std::int64_t dwarf = target.getDwarfRegNum(physical, /*isEH=*/false);
        if (dwarf >= 0)
            numbers.insert(dwarf);
        return dwarf >= 0;
    };
    for (const unsigned physical : named)
        if (llvm::none_of(target.superregs_inclusive(physical), add))
            llvm::for_each(target.subregs(physical), add);
    return numbers.size();
}

/// These directives refer to others that stand outside the loop.
bool isDebugDirective(llvm::StringRef line) {
    line = line.ltrim();
    return line.starts_with(".loc") || line.starts_with(".file") || line.starts_with(".cv_") ||
           line.starts_with(".cfi_") || line.starts_with(".seh_");
}

/// Returns the number in one of the comments that follow a function for AMDGPU, or -1.
std::int64_t numberInComment(llvm::StringRef text, llvm::StringRef label) {
    std::int64_t value = 0;
    return text.split(label).second.split('\n').first.trim().getAsInteger(10, value) ? -1 : value;
}

} // namespace

struct CostRecorder::State {
    explicit State(const BackEnd &backEnd) : backEnd(backEnd) {}

    void addLoops(const llvm::MachineFunction &function, FunctionCost &cost) const {
        const llvm::MachineDominatorTree dominators(const_cast<llvm::MachineFunction &>(function));
        llvm::MachineLoopInfo loops;
        loops.analyze(dominators);
        llvm::DenseMap<const llvm::MachineLoop *, std::size_t> indices;
        for (const auto &[instruction, begin, end] : printed.instructionTexts) {
            const llvm::MachineLoop *loop = loops.getLoopFor(instruction->getParent());
            if (!loop || !loop->isInnermost() || instruction->isMetaInstruction())
                continue;
            const auto [index, isNew] = indices.try_emplace(loop, cost.loops.size());
            if (isNew)
                cost.loops.push_back(describe(*loop));
            for (const llvm::StringRef line : llvm::split(backEnd.output().slice(begin, end), '\n'))
                if (!isDebugDirective(line))
                    cost.loops[index->second].assembly.append(line).push_back('\n');
        }
    }

    [[nodiscard]] LoopCost describe(const llvm::MachineLoop &loop) const {
        LoopCost cost{.header = labelOf(*loop.getHeader(), *backEnd.printer())};
        if (const llvm::BasicBlock *source = loop.getHeader()->getBasicBlock())
            cost.block = source->getName();
        // A loop from another file counts for the line that it was inlined at.
        const llvm::DISubprogram *own = loop.getHeader()->getParent()->getFunction().getSubprogram();
        for (const llvm::DILocation *at = loop.getStartLoc(); at && own && cost.line == 0;
             at = at->getInlinedAt())
            if (at->getFilename() == own->getFilename())
                cost.line = at->getLine();
        for (const llvm::MachineBasicBlock *block : loop.blocks())
            if (const auto width = widths.find(block->getBasicBlock()); width != widths.end()) {
                cost.sourceIterations = width->second.sourceIterations;
                cost.isRemainder = width->second.isRemainder;
                break;
            }
        return cost;
    }

    void add(const llvm::MachineFunction &function) {
        const llvm::MachineFrameInfo &frame = function.getFrameInfo();
        const llvm::TargetSubtargetInfo &subtarget = function.getSubtarget();
        const llvm::StringRef tuned = subtarget.getTuneCPU();
        FunctionCost &cost = costs.functions.emplace_back(FunctionCost{
            .name = nameOf(function.getFunction()),
            .symbol = backEnd.printer()->CurrentFnSym->getName().str(),
            .processor = (tuned.empty() || tuned == "generic" ? subtarget.getCPU() : tuned).str(),
            .features = subtarget.getFeatureString().str(),
            .stackBytes = std::int64_t(frame.getStackSize() + frame.getUnsafeStackSize()),
            .hasDynamicStack = frame.hasVarSizedObjects(),
            .registers = countRegisters(function)});
        for (const llvm::MachineBasicBlock &block : function)
            for (const llvm::MachineInstr &instruction : block.instrs())
                countSpill(instruction, cost);
        addLoops(function, cost);
        printed.instructionTexts.clear();
        ends.push_back(backEnd.output().size());
    }

    const BackEnd &backEnd;
    LoopWidths widths;
    Costs costs;
    PrintedFunction printed;
    std::vector<std::size_t> ends; ///< Where each function's instructions end in the output.
};

CostRecorder::CostRecorder(const BackEnd &backEnd, llvm::Module &module)
    : state_(std::make_unique<State>(backEnd)) {
    for (llvm::Function &function : module)
        findLoopWidths(function, state_->widths);
    recordInstructionRanges(backEnd, state_->printed, std::bind_front(&State::add, state_.get()));
}

CostRecorder::~CostRecorder() = default;

Costs CostRecorder::take() {
    Costs &costs = state_->costs;
    const llvm::TargetMachine &machine = state_->backEnd.machine();
    const llvm::StringRef output = state_->backEnd.output();
    costs.triple = machine.getTargetTriple().str();
    costs.processor = machine.getTargetCPU();
    costs.features = machine.getTargetFeatureString();
    costs.abi = machine.Options.MCOptions.ABIName;
    costs.assembly = output;
    state_->ends.push_back(output.size());
    for (std::size_t i = 0; i < costs.functions.size() && machine.getTargetTriple().isAMDGCN(); ++i) {
        const llvm::StringRef comments = output.slice(state_->ends[i], state_->ends[i + 1]);
        costs.functions[i].vectorRegisters = numberInComment(comments, "; NumVgprs:");
        costs.functions[i].scalarRegisters = numberInComment(comments, "; TotalNumSgprs:");
        costs.functions[i].occupancy = numberInComment(comments, "; Occupancy:");
    }
    return std::move(costs);
}

} // namespace irscope
