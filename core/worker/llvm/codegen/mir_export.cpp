#include "worker/llvm/codegen/mir_export.h"

#include "llvm_versions/codegen.h"

#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/PassRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// Returns false for a pass that runs only because another needs it, or that has no name in llc's options.
bool canStartAfter(const BackEnd::Pass &pass) {
    return pass.name != "liveintervals" && pass.name != "livedebugvars" &&
           llvm::PassRegistry::getPassRegistry()->getPassInfo(pass.name);
}

} // namespace

bool hasCallSites(std::string_view text) {
    return text.find("fwdArgRegs:") != std::string_view::npos;
}

Failure notMachineIr() {
    return {"a .mir file holds machine IR, and there is none at this step. Choose a target, and a step from "
            "instruction selection up to the assembly printer"};
}

void MirExport::passRan(std::size_t pass, const llvm::MachineFunction &function) {
    llvm::raw_string_ostream stream(functions_);
    if (pass == pass_)
        versions::printMir(stream, backEnd_.machineModule(), function);
}

record::Exported MirExport::file(const llvm::Module &module, Channel &channel) const {
    const auto done = llvm::ArrayRef(backEnd_.passes()).take_front(pass_ + 1);
    const auto last = llvm::find_if(llvm::reverse(done), canStartAfter);
    if (last == done.rend())
        channel.finish(Failure{"llc cannot go on from this step, since it cannot start after " +
                               done.back().name + ". Export a later step"});
    const auto earlier = std::ranges::count(done, last->name, &BackEnd::Pass::name) - 1;
    if (last->name == "greedy" || last->name == "regallocbasic")
        channel.send(
            record::Warning{"a .mir file cannot hold the registers that " + last->name +
                            " has chosen, so llc cannot go on from it. Export the step before it, or that "
                            "of virtregrewriter"});
    const llvm::TargetMachine &machine = backEnd_.machine();
    std::string text = "# llc -start-after=" + last->name +
                       (earlier == 0 ? "" : ',' + std::to_string(earlier)) + " -O" +
                       std::to_string(int(machine.getOptLevel())) +
                       (machine.isPositionIndependent() ? " -relocation-model=pic" : "") +
                       (hasCallSites(functions_) ? " -emit-call-site-info" : "") + '\n';
    llvm::raw_string_ostream stream(text);
    llvm::printMIR(stream, module);
    return {text + functions_};
}

} // namespace irscope
