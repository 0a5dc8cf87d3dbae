#include "worker/llvm/codegen/printer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace irscope {
namespace {

std::vector<std::string> linesOf(llvm::StringRef text) {
    llvm::SmallVector<llvm::StringRef> lines;
    text.split(lines, '\n', -1, /*KeepEmpty=*/false);
    return {lines.begin(), lines.end()};
}

void printSuccessors(const llvm::MachineBasicBlock &block, llvm::raw_ostream &out) {
    std::string percentages;
    llvm::raw_string_ostream comment(percentages);
    out << "\n  successors: ";
    for (auto successor = block.succ_begin(); successor != block.succ_end(); ++successor) {
        const bool isFirst = successor == block.succ_begin();
        out << (isFirst ? "" : ", ") << llvm::printMBBReference(**successor);
        if (!block.hasSuccessorProbabilities())
            continue;
        const llvm::BranchProbability probability = block.getSuccProbability(successor);
        const double percent =
            double(probability.getNumerator()) / llvm::BranchProbability::getDenominator() * 100;
        out << '(' << llvm::format_hex(probability.getNumerator(), 10) << ')';
        comment << (isFirst ? "; " : ", ") << llvm::printMBBReference(**successor)
                << llvm::format("(%.2f%%)", std::rint(percent * 100) / 100);
    }
    out << percentages;
}

} // namespace

std::vector<std::string> MachinePrinter::head(const llvm::MachineFunction &function) {
    std::string text;
    llvm::raw_string_ostream out(text);
    out << "# Machine code for function ";
    for (const char c : function.getName())
        out << (c == '\n' ? ' ' : c);
    out << ": ";
    function.getProperties().print(out);
    out << '\n';
    function.getFrameInfo().print(function, out);
    if (const llvm::MachineJumpTableInfo *tables = function.getJumpTableInfo())
        tables->print(out);
    function.getConstantPool()->print(out);
    const llvm::TargetRegisterInfo *names = function.getSubtarget().getRegisterInfo();
    const char *lead = "Function Live Ins: ";
    for (const auto &[physical, copy] : function.getRegInfo().liveins()) {
        out << std::exchange(lead, ", ") << llvm::printReg(physical, names);
        if (copy)
            out << " in " << llvm::printReg(copy, names);
    }
    return linesOf(text);
}

std::vector<std::string> MachinePrinter::head(const llvm::MachineBasicBlock &block) {
    const llvm::MachineFunction &function = *block.getParent();
    slots_.incorporateFunction(function.getFunction());
    std::string text;
    llvm::raw_string_ostream out(text);
    block.printName(out, llvm::MachineBasicBlock::PrintNameIr | llvm::MachineBasicBlock::PrintNameAttributes,
                    &slots_);
    std::ranges::replace(text, '\n', ' ');
    out << ':';
    const char *lead = "\n; predecessors: ";
    for (const llvm::MachineBasicBlock *predecessor : block.predecessors())
        out << std::exchange(lead, ", ") << llvm::printMBBReference(*predecessor);
    if (!block.succ_empty())
        printSuccessors(block, out);
    lead = "\n  liveins: ";
    if (function.getRegInfo().tracksLiveness())
        for (const auto &live : block.liveins_dbg()) {
            out << std::exchange(lead, ", ")
                << llvm::printReg(live.PhysReg, function.getSubtarget().getRegisterInfo());
            if (!live.LaneMask.all())
                out << ":0x" << llvm::PrintLaneMask(live.LaneMask);
        }
    return linesOf(text);
}

std::string MachinePrinter::line(const llvm::MachineInstr &instruction) {
    const llvm::MachineFunction &function = *instruction.getMF();
    slots_.incorporateFunction(function.getFunction());
    std::string text(instruction.isInsideBundle() ? 4 : 2, ' ');
    llvm::raw_string_ostream out(text);
    instruction.print(out, slots_, /*IsStandalone=*/true, /*SkipOpers=*/false, /*SkipDebugLoc=*/false,
                      /*AddNewLine=*/false, function.getSubtarget().getInstrInfo());
    if (instruction.isBundledWithSucc() && !instruction.isInsideBundle())
        out << " {";
    return text;
}

std::string MachinePrinter::operand(const llvm::MDNode &node) {
    std::string text;
    llvm::raw_string_ostream out(text);
    node.printAsOperand(out, slots_);
    return text;
}

std::string MachinePrinter::whole(const llvm::MachineFunction &function) {
    std::string text = llvm::join(head(function), "\n") + '\n';
    llvm::raw_string_ostream out(text);
    slots_.incorporateFunction(function.getFunction());
    for (const llvm::MachineBasicBlock &block : function) {
        out << '\n';
        block.print(out, slots_);
    }
    out << "\n# End machine code for function " << function.getName() << ".\n";
    return text;
}

} // namespace irscope
