/// Hides how the assembly printer reports instructions in the versions of LLVM that the recorder builds for.
#pragma once

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>
#include <llvm/CodeGen/DebugHandlerBase.h>
#include <llvm/Config/llvm-config.h>

namespace irscope::versions {

#if LLVM_VERSION_MAJOR >= 20
using PrinterHandler = llvm::AsmPrinterHandler;

inline void addHandler(llvm::AsmPrinter &printer, std::unique_ptr<PrinterHandler> handler) {
    printer.addAsmPrinterHandler(std::move(handler));
}
#else
struct PrinterHandler : llvm::AsmPrinterHandler {
    virtual void beginInstruction(const llvm::MachineInstr *instruction) = 0;
    virtual void endInstruction() = 0;
};

/// Only handlers for debug information are called for each instruction.
class InstructionForwarder : public llvm::DebugHandlerBase {
public:
    InstructionForwarder(llvm::AsmPrinter &printer, PrinterHandler &handler)
        : DebugHandlerBase(&printer), handler_(handler) {
        Asm = nullptr; // This keeps the base class from emitting labels.
    }

    void beginInstruction(const llvm::MachineInstr *instruction) override {
        handler_.beginInstruction(instruction);
    }
    void endInstruction() override { handler_.endInstruction(); }
    void beginModule(llvm::Module *) override {}
    void endModule() override {}
    void beginFunctionImpl(const llvm::MachineFunction *) override {}
    void endFunctionImpl(const llvm::MachineFunction *) override {}

private:
    PrinterHandler &handler_;
};

inline void addHandler(llvm::AsmPrinter &printer, std::unique_ptr<PrinterHandler> handler) {
    printer.addDebugHandler(std::make_unique<InstructionForwarder>(printer, *handler));
    printer.addAsmPrinterHandler(std::move(handler));
}
#endif

} // namespace irscope::versions
