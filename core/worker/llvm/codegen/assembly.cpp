#include "worker/llvm/codegen/assembly.h"

#include "llvm_versions/asm_printer.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/function_state.h"
#include "worker/llvm/codegen/placeholders.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCSymbol.h>

#include <span>

namespace irscope {
namespace {

class TextRangeRecorder : public versions::PrinterHandler {
public:
    TextRangeRecorder(const BackEnd &backEnd, PrintedFunction &printed,
                      std::function<void(const llvm::MachineFunction &)> ended)
        : backEnd_(backEnd), printed_(printed), ended_(std::move(ended)) {}

    void beginInstruction(const llvm::MachineInstr *instruction) override {
        printed_.instructionTexts.push_back(
            {instruction, backEnd_.output().size(), backEnd_.output().size()});
    }
    void endInstruction() override {
        if (!printed_.instructionTexts.empty())
            printed_.instructionTexts.back().end = backEnd_.output().size();
    }
    void beginFunction(const llvm::MachineFunction *) override {}
    void endFunction(const llvm::MachineFunction *function) override {
        if (ended_)
            ended_(*function);
    }
    void endModule() override {}

private:
    const BackEnd &backEnd_;
    PrintedFunction &printed_;
    std::function<void(const llvm::MachineFunction &)> ended_;
};

std::string withoutTabs(llvm::StringRef line) {
    std::string text;
    for (const char c : line.rtrim())
        text.append(c == '\t' ? 8 - text.size() % 8 : 1, c == '\t' ? ' ' : c);
    return text;
}

class AssemblyReader {
public:
    AssemblyReader(const BackEnd &backEnd, const PrintedFunction &printed,
                   const llvm::MachineFunction &function, const MachineFunctionState &state, Tables &tables,
                   Version &version)
        : output_(backEnd.output()), printer_(*backEnd.printer()), ranges_(printed.instructionTexts),
          function_(function), state_(state), tables_(tables), version_(version) {
        output_.substr(printed.begin).split(lines_, '\n', -1, /*KeepEmpty=*/false);
    }

    void read() {
        findLabels();
        for (const llvm::StringRef line : lines_) {
            if (const auto label = labels_.find(nameLabelledBy(line));
                label != labels_.end() && label->second.line == line.data())
                openBlock(line, label->first(), *label->second.block);
            else if (!line.trim().empty())
                addLine(line);
        }
        for (Block &block : blocks_)
            version_.blocks.push_back(tables_.add(std::move(block)));
    }

private:
    struct Label {
        const llvm::MachineBasicBlock *block = nullptr;
        const char *line = nullptr;
    };

    /// A block that nothing jumps to has only a comment for a label, as in "# %bb.3:".
    [[nodiscard]] llvm::StringRef nameLabelledBy(llvm::StringRef line) const {
        if (line.consume_front(printer_.MAI->getCommentString()) && !line.consume_front(" %"))
            return {};
        const llvm::StringRef name = leadingName(line);
        return line.substr(name.size()).starts_with(':') ? name : llvm::StringRef();
    }

    void findLabels() {
        llvm::StringMap<const llvm::MachineBasicBlock *> possible;
        for (const llvm::MachineBasicBlock &block : function_) {
            possible[labelOf(block, printer_)] = &block;
            possible["bb." + std::to_string(block.getNumber())] = &block;
            // A block that opens a section has a symbol already.
            if (function_.hasBBSections() && block.isBeginSection() && !block.isEntryBlock())
                possible[block.getSymbol()->getName()] = &block;
        }
        for (const llvm::StringRef line : lines_)
            if (const llvm::MachineBasicBlock *block = possible.lookup(nameLabelledBy(line)))
                labels_.try_emplace(nameLabelledBy(line), Label{block, line.begin()});
    }

    void openBlock(llvm::StringRef line, llvm::StringRef name, const llvm::MachineBasicBlock &source) {
        Block &block = blocks_.emplace_back(Block{state_.idOf(&source), tables_.intern(name)});
        block.edges = edgesOf(source, state_);
        for (const llvm::MachineBasicBlock *predecessor : source.predecessors())
            block.predecessors.push_back(state_.idOf(predecessor));
        const std::string text = withoutTabs(line);
        const std::size_t at = text.find(name);
        const std::string rest = text.substr(0, at) + text.substr(at + name.size());
        const LineTemplate label{LineKind::Label, rest, {{std::uint32_t(at), Placeholder::Kind::Result}}};
        block.instructions.push_back(
            tables_.add(Instruction{.id = block.id, .lineTemplate = tables_.intern(label)}));
    }

    /// Returns the id of the machine instruction whose first line of code this is; else a new id.
    ValueId idOfCode(llvm::StringRef line) {
        const std::size_t offset = line.data() - output_.data();
        while (!ranges_.empty() && ranges_.front().end <= offset)
            ranges_ = ranges_.subspan(1);
        if (ranges_.empty() || ranges_.front().begin > offset)
            return tables_.newId();
        const ValueId id = state_.idOf(ranges_.front().instruction);
        ranges_ = ranges_.subspan(1);
        return id == ValueId::None ? tables_.newId() : id;
    }

    LineKind kindOf(llvm::StringRef line) {
        const llvm::StringRef words = line.ltrim();
        const bool isIndented = words.size() < line.size();
        if (blocks_.empty()) {
            const llvm::StringRef symbol = printer_.CurrentFnSym->getName();
            const bool opens =
                !isIndented && (line.starts_with('"') || leadingName(line) == symbol) && line.contains(':');
            return opens && !std::exchange(hasHeader_, true) ? LineKind::Header : LineKind::Comment;
        }
        if (words.starts_with(".cfi_"))
            return LineKind::Debug;
        return isIndented && !words.starts_with('.') && !words.starts_with(printer_.MAI->getCommentString())
                   ? LineKind::Instruction
                   : LineKind::Comment;
    }

    void addLine(llvm::StringRef text) {
        const LineKind kind = kindOf(text);
        Instruction line = lineWithPlaceholders(kind, withoutTabs(text), tables_, [&](llvm::StringRef rest) {
            const auto label = labels_.find(leadingName(rest));
            return label == labels_.end() ? NameReference()
                                          : NameReference{label->first().size(), Placeholder::Kind::Local,
                                                          number(state_.idOf(label->second.block))};
        });
        line.id = kind == LineKind::Header    ? version_.id
                  : kind == LineKind::Comment ? tables_.newId()
                                              : idOfCode(text);
        if (const auto source = locations_.find(number(line.id)); source != locations_.end())
            line.location = source->second;
        version_.size += kind == LineKind::Instruction;
        (blocks_.empty() ? version_.headerLines : blocks_.back().instructions)
            .push_back(tables_.add(std::move(line)));
    }

    [[nodiscard]] llvm::DenseMap<std::uint32_t, AnnotationId> locationsById() const {
        llvm::DenseMap<std::uint32_t, AnnotationId> locations;
        for (const auto &[address, known] : state_.instructions)
            if (known.line.location != AnnotationId::None)
                locations[number(known.line.id)] = known.line.location;
        return locations;
    }

    llvm::StringRef output_;
    const llvm::AsmPrinter &printer_;
    std::span<const PrintedFunction::InstructionText> ranges_; ///< The ranges not yet read.
    const llvm::MachineFunction &function_;
    const MachineFunctionState &state_;
    Tables &tables_;
    Version &version_;
    const llvm::DenseMap<std::uint32_t, AnnotationId> locations_ = locationsById();
    llvm::SmallVector<llvm::StringRef> lines_;
    llvm::StringMap<Label> labels_;
    std::vector<Block> blocks_;
    bool hasHeader_ = false;
};

} // namespace

void recordInstructionRanges(const BackEnd &backEnd, PrintedFunction &printed,
                             std::function<void(const llvm::MachineFunction &)> ended) {
    if (llvm::AsmPrinter *printer = backEnd.printer())
        versions::addHandler(*printer,
                             std::make_unique<TextRangeRecorder>(backEnd, printed, std::move(ended)));
}

std::string labelOf(const llvm::MachineBasicBlock &block, const llvm::AsmPrinter &printer) {
    return printer.MAI->getPrivateLabelPrefix().str() + "BB" +
           std::to_string(block.getParent()->getFunctionNumber()) + '_' + std::to_string(block.getNumber());
}

void readAssembly(const BackEnd &backEnd, const PrintedFunction &printed,
                  const llvm::MachineFunction &function, const MachineFunctionState &state, Tables &tables,
                  Version &version) {
    version.language = Language::Assembly;
    version.headerLines.clear();
    version.blocks.clear();
    version.size = 0;
    AssemblyReader(backEnd, printed, function, state, tables, version).read();
}

} // namespace irscope
