#include "worker/llvm/cost/assembler.h"

#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>

namespace irscope {
namespace {

class InstructionCollector : public llvm::MCStreamer {
public:
    InstructionCollector(llvm::MCContext &context, std::vector<llvm::MCInst> &instructions)
        : MCStreamer(context), instructions_(instructions) {}

    void emitInstruction(const llvm::MCInst &instruction, const llvm::MCSubtargetInfo &) override {
        instructions_.push_back(instruction);
    }
    bool emitSymbolAttribute(llvm::MCSymbol *, llvm::MCSymbolAttr) override { return true; }
    void emitCommonSymbol(llvm::MCSymbol *, std::uint64_t, llvm::Align) override {}
    void emitSubsectionsViaSymbols() override {}

private:
    std::vector<llvm::MCInst> &instructions_;
};

} // namespace

Assembler::Assembler(const llvm::Target &target, const llvm::Triple &triple, const std::string &processor,
                     const std::string &features, const std::string &abi)
    : target(target), registers(target.createMCRegInfo(triple)), instructions(target.createMCInstrInfo()),
      subtarget(target.createMCSubtargetInfo(triple, processor, features)) {
    options.ABIName = abi;
    options.MCNoWarn = true;
    syntax.reset(target.createMCAsmInfo(*registers, triple, options));
}

std::optional<Failure>
Assembler::read(const std::string &text,
                llvm::function_ref<std::unique_ptr<llvm::MCStreamer>(llvm::MCContext &)> makeStreamer,
                llvm::function_ref<void()> done) const {
    if (!target.hasMCAsmParser() || !target.hasMCAsmBackend())
        return Failure{"LLVM has no assembler for " + subtarget->getTargetTriple().str()};
    std::string error;
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *to) {
            if (auto &first = *static_cast<std::string *>(to);
                first.empty() && diagnostic.getKind() == llvm::SourceMgr::DK_Error)
                first = (diagnostic.getMessage() + ": " + diagnostic.getLineContents().trim()).str();
        },
        &error);
    llvm::MCContext context(subtarget->getTargetTriple(), syntax.get(), registers.get(), subtarget.get(),
                            &sources, &options);
    context.setDiagnosticHandler([&](const llvm::SMDiagnostic &diagnostic, auto &&...) {
        sources.getDiagHandler()(diagnostic, sources.getDiagContext());
    });
    const std::unique_ptr<llvm::MCObjectFileInfo> sections(
        target.createMCObjectFileInfo(context, /*PIC=*/true));
    context.setObjectFileInfo(sections.get());
    const std::unique_ptr<llvm::MCStreamer> streamer = makeStreamer(context);
    const std::unique_ptr<llvm::MCAsmParser> parser(
        llvm::createMCAsmParser(sources, context, *streamer, *syntax));
    const std::unique_ptr<llvm::MCTargetAsmParser> targetParser(
        target.createMCAsmParser(*subtarget, *parser, *instructions, options));
    parser->setTargetParser(*targetParser);
    // A list of instructions may refer to labels that it does not define.
    const bool isWhole = !done;
    if (parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/!isWhole))
        return Failure{"LLVM's assembler refuses the code: " + error};
    if (done)
        done();
    return std::nullopt;
}

Result<std::string> Assembler::assemble(const std::string &text) const {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    const auto makeStreamer = [&](llvm::MCContext &context) {
        std::unique_ptr<llvm::MCAsmBackend> backEnd(
            target.createMCAsmBackend(*subtarget, *registers, options));
        std::unique_ptr<llvm::MCObjectWriter> writer = backEnd->createObjectWriter(stream);
        return std::unique_ptr<llvm::MCStreamer>(target.createMCObjectStreamer(
            subtarget->getTargetTriple(), context, std::move(backEnd), std::move(writer),
            std::unique_ptr<llvm::MCCodeEmitter>(target.createMCCodeEmitter(*instructions, context)),
            *subtarget));
    };
    if (std::optional<Failure> failure = read(text, makeStreamer, nullptr))
        return *failure;
    return bytes.str().str();
}

std::optional<Failure> Assembler::parse(const std::string &text,
                                        llvm::function_ref<void(llvm::ArrayRef<llvm::MCInst>)> use) const {
    std::vector<llvm::MCInst> parsed;
    const auto makeStreamer = [&](llvm::MCContext &context) -> std::unique_ptr<llvm::MCStreamer> {
        auto collector = std::make_unique<InstructionCollector>(context, parsed);
        target.createNullTargetStreamer(*collector);
        return collector;
    };
    return read(text, makeStreamer, [&] { use(parsed); });
}

} // namespace irscope
