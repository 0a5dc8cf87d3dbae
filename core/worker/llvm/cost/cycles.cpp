#include "worker/llvm/cost/cycles.h"

#include "worker/llvm/cost/assembler.h"

#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/MCA/Context.h>
#include <llvm/MCA/InstrBuilder.h>
#include <llvm/MCA/Pipeline.h>

namespace irscope {
namespace {

namespace mca = llvm::mca;

constexpr unsigned iterations = 100;
constexpr unsigned callLatency = 100;

/// Adds up how many cycles each unit of the processor is busy.
struct ResourceUse : mca::HWEventListener {
    using HWEventListener::onEvent;
    void onEvent(const mca::HWInstructionEvent &event) override {
        if (event.Type == mca::HWInstructionEvent::Issued)
            for (const auto &[unit, cycles] :
                 static_cast<const mca::HWInstructionIssuedEvent &>(event).UsedResources)
                busy[unit] += double(cycles.getNumerator()) / cycles.getDenominator();
    }

    std::map<mca::ResourceRef, double> busy;
};

/// Names what takes nearly all of the cycles: a call, the dispatch width, some units, or else latency.
std::string bottleneckOf(llvm::ArrayRef<std::unique_ptr<mca::Instruction>> sequence, const ResourceUse &use,
                         const llvm::MCSchedModel &model, double cycles) {
    const double nearlyAll = 0.85 * cycles;
    double microOperations = 0;
    for (const std::unique_ptr<mca::Instruction> &instruction : sequence) {
        if (instruction->getDesc().MaxLatency == callLatency)
            return "a call";
        microOperations += double(instruction->getNumMicroOps()) * iterations;
    }
    llvm::SmallSetVector<llvm::StringRef, 4> units;
    for (const auto &[unit, busy] : use.busy)
        if (busy >= nearlyAll)
            units.insert(model.getProcResource(unit.first)->Name);
    if (!units.empty())
        return llvm::join(units, ", ");
    if (microOperations / model.IssueWidth >= nearlyAll)
        return "dispatch width";
    return "latency";
}

template <class Default, class... Arguments>
std::unique_ptr<Default> orDefault(Default *ofTarget, const Arguments &...arguments) {
    return ofTarget ? std::unique_ptr<Default>(ofTarget) : std::make_unique<Default>(arguments...);
}

llvm::Error simulate(const Assembler &assembler, llvm::ArrayRef<llvm::MCInst> code, LoopCost &loop) {
    const llvm::Target &target = assembler.target;
    const llvm::MCSubtargetInfo &subtarget = *assembler.subtarget;
    const llvm::MCInstrInfo &info = *assembler.instructions;
    const auto instrumenter = orDefault(target.createInstrumentManager(subtarget, info), subtarget, info);
    const auto postProcess = orDefault(target.createInstrPostProcess(subtarget, info), subtarget, info);
    const std::unique_ptr<llvm::MCInstrAnalysis> analysis(target.createMCInstrAnalysis(&info));
    mca::InstrBuilder builder(subtarget, info, *assembler.registers, analysis.get(), *instrumenter,
                              callLatency);

    std::map<std::string, mca::UniqueInstrument> active; // RISC-V's vsetvli sets the cost of what follows.
    std::vector<std::unique_ptr<mca::Instruction>> sequence;
    for (const llvm::MCInst &instruction : code) {
        for (mca::UniqueInstrument &instrument : instrumenter->createInstruments(instruction))
            active[instrument->getDesc().str()].swap(instrument);
        llvm::SmallVector<mca::Instrument *> instruments;
        for (const auto &[name, instrument] : active)
            instruments.push_back(instrument.get());
        auto lowered = builder.createInstruction(instruction, instruments);
        if (!lowered)
            return lowered.takeError();
        postProcess->postProcessInstruction(**lowered, instruction);
        sequence.push_back(std::move(*lowered));
    }
    mca::CircularSourceMgr source(sequence, iterations);
    const auto behaviour =
        orDefault(target.createCustomBehaviour(subtarget, source, info), subtarget, source, info);
    mca::Context context(*assembler.registers, subtarget);
    const std::unique_ptr<mca::Pipeline> pipeline =
        context.createDefaultPipeline({0, 0, 0, 0, 0, 0, /*NoAlias=*/true}, source, *behaviour);
    ResourceUse use;
    pipeline->addEventListener(&use);
    llvm::Expected<unsigned> cycles = pipeline->run();
    if (!cycles)
        return cycles.takeError();
    loop.cycles = double(*cycles) / iterations;
    loop.bottleneck = bottleneckOf(sequence, use, subtarget.getSchedModel(), *cycles);
    return llvm::Error::success();
}

} // namespace

void estimateCycles(const Assembler &assembler, const std::string &directives, LoopCost &loop) {
    const llvm::MCSubtargetInfo &subtarget = *assembler.subtarget;
    if (!subtarget.getSchedModel().hasInstrSchedModel()) {
        loop.bottleneck = "LLVM has no scheduling model of the processor '" + subtarget.getCPU().str() + "'";
        return;
    }
    const auto estimate = [&](llvm::ArrayRef<llvm::MCInst> code) {
        loop.instructions = code.size();
        if (code.empty())
            loop.bottleneck = "the loop has no instructions";
        else if (llvm::Error error = simulate(assembler, code, loop))
            loop.bottleneck = llvm::toString(std::move(error));
    };
    if (const std::optional<Failure> failure = assembler.parse(directives + loop.assembly, estimate))
        loop.bottleneck = failure->message;
}

} // namespace irscope
