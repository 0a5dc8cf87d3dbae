#include "worker/llvm/codegen/recorder.h"

#include "base/hash.h"
#include "llvm_versions/ir.h"
#include "worker/llvm/codegen/assembly.h"
#include "worker/llvm/codegen/machine_hash.h"
#include "worker/llvm/codegen/origins.h"
#include "worker/llvm/codegen/printer.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace irscope {
namespace {

using InstructionState = MachineFunctionState::InstructionState;

/// Returns the instruction's metadata nodes that are printed by number.
llvm::SmallVector<const llvm::MDNode *> metadataOf(const llvm::MachineInstr &instruction) {
    llvm::SmallVector<const llvm::MDNode *> nodes = {
        instruction.getDebugLoc().get(), instruction.getHeapAllocMarker(), instruction.getPCSections(),
        instruction.getMMRAMetadata()};
    for (const llvm::MachineOperand &operand : instruction.operands())
        if (operand.isMetadata() &&
            !llvm::isa<llvm::DIExpression, llvm::DILocalVariable, llvm::DILabel>(operand.getMetadata()))
            nodes.push_back(operand.getMetadata());
    for (const llvm::MachineMemOperand *access : instruction.memoperands()) {
        const llvm::AAMDNodes aliasing = access->getAAInfo();
        nodes.append({aliasing.TBAA, aliasing.Scope, aliasing.NoAlias,
                      versions::excludedAddressSpacesOf(aliasing), access->getRanges()});
    }
    llvm::erase(nodes, nullptr);
    return nodes;
}

/// Debug and CFI pseudo-instructions do not count as instructions.
LineKind kindOf(const llvm::MachineInstr &instruction) {
    return instruction.isDebugInstr() || instruction.isCFIInstruction() ? LineKind::Debug
                                                                        : LineKind::Instruction;
}

Hash hashText(const Instruction &line) {
    Hash hash = Hash().add(number(line.lineTemplate)).add(number(line.location));
    for (const std::uint32_t operand : line.operands)
        hash.add(operand);
    return hash;
}

std::string nameOf(const llvm::MachineBasicBlock &block) {
    return "bb." + std::to_string(block.getNumber());
}

} // namespace

MachineRecorder::MachineRecorder(llvm::MachineFunction &function, Recorder &ir, MachinePrinter &printer,
                                 Tables &tables)
    : function_(function), ir_(ir), printer_(printer), tables_(tables) {
    const llvm::Function &source = function.getFunction();
    const std::vector<ValueId> blocks = ir.releaseToCodegen(source);
    for (const auto &[block, id] : llvm::zip(source, blocks))
        sources_[&block] = id;
    const std::string demangled = llvm::demangle(source.getName());
    version_ = {.id = ir.idOf(source),
                .language = Language::Machine,
                .name = tables.intern(source.getName()),
                .demangled = demangled == source.getName() ? TextId::Empty : tables.intern(demangled)};
}

void MachineRecorder::check() {
    if (const std::uint64_t hash = hashFunction(); std::exchange(hash_, hash) == hash)
        return;
    MachineFunctionState now;
    now.blocks = matchBlocks(function_, state_, std::exchange(sources_, decltype(sources_)()), tables_);
    readInstructions(now);
    Version version = version_;
    version.headerLines = readHead(now);
    version.blocks.clear();
    version.size = 0;
    for (llvm::MachineBasicBlock &block : function_) {
        version.blocks.push_back(send(readBlock(block, now)));
        for (llvm::MachineInstr &instruction : block.instrs()) {
            markAsSeen(instruction);
            version.size += kindOf(instruction) == LineKind::Instruction;
        }
    }
    state_ = std::move(now);
    if (std::exchange(version_, version) != version)
        tables_.sink().send(std::move(version));
}

void MachineRecorder::recordAssembly(const BackEnd &backEnd, const PrintedFunction &printed) {
    readAssembly(backEnd, printed, function_, state_, tables_, version_);
    tables_.sink().send(version_);
}

void MachineRecorder::sendSelection() {
    for (const auto &[instruction, origin] : originsOfSelectedCode(function_))
        if (const ValueId old = ir_.idOfLocal(*origin); old != ValueId::None)
            tables_.sink().send(Replacement{old, state_.idOf(instruction)});
}

void MachineRecorder::sendAllocation(const llvm::VirtRegMap &map) {
    const RegisterAllocation allocation = allocationOf(function_, map);
    for (const auto &[original, part] : allocation.splits)
        tables_.sink().send(Replacement{original, part});
    for (const auto &[original, instruction] : allocation.spills)
        tables_.sink().send(Replacement{original, state_.idOf(instruction)});
}

std::uint64_t MachineRecorder::hashFunction() {
    Hash hash = Hash().add(hashHeader(function_));
    hashes_.clear();
    for (const llvm::MachineBasicBlock &block : function_) {
        hash.add(&block).add(block.getNumber()).add(hashHeader(block));
        for (const llvm::MachineInstr &instruction : block.instrs()) {
            hash.add(&instruction).add(hashes_.emplace_back(hashInstruction(instruction, function_)));
            if (!wasSeen(instruction)) // It must be looked at even if it is just like the one it replaces.
                hash_ = 0;
        }
    }
    return hash.value();
}

void MachineRecorder::readInstructions(MachineFunctionState &now) {
    now.instructions.reserve(hashes_.size());
    std::vector<const llvm::MachineInstr *> made;
    auto nextHash = hashes_.begin();
    for (const llvm::MachineBasicBlock &block : function_) {
        const ValueId blockId = now.idOf(&block);
        for (const llvm::MachineInstr &instruction : block.instrs()) {
            Hash hash = Hash().add(*nextHash++);
            for (const llvm::MachineOperand &operand : instruction.operands())
                if (operand.isMBB())
                    hash.add(number(now.idOf(operand.getMBB())));
            InstructionState &is = now.instructions[&instruction];
            const auto was = state_.instructions.find(&instruction);
            const bool survives = wasSeen(instruction) && was != state_.instructions.end();
            if (survives) {
                is = std::move(was->second);
                state_.instructions.erase(was);
            } else {
                made.push_back(&instruction);
            }
            is.block = blockId;
            is.branch = instruction.isBranch() ? instruction.getOpcode() : 0;
            if (std::exchange(is.hash, hash.value()) == hash.value())
                continue;
            const ValueId id = is.line.id;
            is.line = print(instruction, now);
            is.line.id = id;
            if (survives)
                is.index = send(is.line);
        }
    }
    assignStableIds(now, made);
}

/// Passes rebuild a block's branches whenever they analyse them. So a new instruction takes the id of one
/// that was removed from its block and had the same text, the same line template, or the same branch opcode.
void MachineRecorder::assignStableIds(MachineFunctionState &now,
                                      const std::vector<const llvm::MachineInstr *> &made) {
    std::vector<InstructionState *> removed;
    for (auto &[address, was] : state_.instructions)
        removed.push_back(&was);
    std::ranges::sort(removed, std::greater(), [](const InstructionState *was) { return was->line.id; });
    for (const bool exactly : {true, false}) {
        const auto keyOf = [&](const InstructionState &known) {
            const std::uint32_t shape = known.branch != 0 ? 0 : number(known.line.lineTemplate);
            Hash key = exactly ? hashText(known.line) : Hash().add(known.branch).add(shape);
            return key.add(number(known.block)).value();
        };
        llvm::DenseMap<std::uint64_t, llvm::SmallVector<InstructionState *, 1>> unclaimed;
        for (InstructionState *was : removed)
            if (was->line.id != ValueId::None)
                unclaimed[keyOf(*was)].push_back(was);
        for (const llvm::MachineInstr *instruction : made) {
            InstructionState &is = now.instructions[instruction];
            if (const auto matches = unclaimed.find(keyOf(is));
                is.line.id == ValueId::None && matches != unclaimed.end() && !matches->second.empty())
                is.line.id = std::exchange(matches->second.pop_back_val()->line.id, ValueId::None);
        }
    }
    for (const llvm::MachineInstr *instruction : made) {
        InstructionState &is = now.instructions[instruction];
        if (is.line.id == ValueId::None)
            is.line.id = tables_.newId();
        is.index = send(is.line);
    }
}

NameReference MachineRecorder::findBlock(llvm::StringRef text, const MachineFunctionState &now) const {
    unsigned index = 0;
    llvm::StringRef rest = text;
    if (!rest.consume_front("%bb.") || rest.consumeInteger(10, index) || index >= function_.getNumBlockIDs())
        return {};
    const ValueId id = now.idOf(function_.getBlockNumbered(index));
    return {id == ValueId::None ? 0 : text.size() - rest.size(), Placeholder::Kind::Local, number(id)};
}

Instruction MachineRecorder::print(const llvm::MachineInstr &instruction, const MachineFunctionState &now) {
    const std::string text = printer_.line(instruction);
    llvm::SmallVector<std::pair<std::string, const llvm::MDNode *>, 4> nodes;
    for (const llvm::MDNode *node : metadataOf(instruction))
        nodes.emplace_back(printer_.operand(*node), node);
    const auto find = [&](llvm::StringRef rest) -> NameReference {
        if (rest.front() == '%')
            return findBlock(rest, now);
        if (rest.front() == '@') {
            const llvm::StringRef name = leadingName(rest);
            const llvm::GlobalValue *global =
                function_.getFunction().getParent()->getNamedValue(name.substr(1));
            // LLVM puts a name with a '$' in quotes, and goes on past a '-'.
            if (global && !rest.substr(name.size()).starts_with('-'))
                return {name.size(), Placeholder::Kind::Global, number(ir_.idOf(*global))};
        } else if (rest.front() == '!' || rest.front() == '<') {
            for (const auto &[name, node] : nodes)
                if (rest.starts_with(name) && leadingName(rest).size() <= name.size())
                    return {name.size(), Placeholder::Kind::Annotation, number(ir_.idOfMetadata(*node))};
        }
        return {};
    };
    Instruction line = lineWithPlaceholders(kindOf(instruction), text, tables_, find);
    if (const llvm::DILocation *location = instruction.getDebugLoc().get())
        line.location = ir_.idOfMetadata(*location);
    return line;
}

void MachineRecorder::readHead(const llvm::MachineBasicBlock &block, MachineFunctionState &now) {
    MachineFunctionState::BlockState &known = now.blocks[&block];
    Hash hash = Hash().add(hashHeader(block));
    for (const llvm::MachineBasicBlock *neighbour : known.neighbours)
        hash.add(number(now.idOf(neighbour)));
    if (std::exchange(known.headerHash, hash.value()) == hash.value())
        return;
    known.head.clear();
    for (const std::string &text : printer_.head(block)) {
        Instruction line{.id = known.id};
        if (known.head.empty()) {
            line.lineTemplate = tables_.intern(LineTemplate{
                LineKind::Label, text.substr(nameOf(block).size()), {{0, Placeholder::Kind::Result}}});
        } else {
            line = lineWithPlaceholders(LineKind::Comment, text, tables_,
                                        [&](llvm::StringRef rest) { return findBlock(rest, now); });
            line.id = idOfComment(known.id, llvm::StringRef(text).split(':').first);
        }
        known.head.push_back(send(line));
    }
}

Block MachineRecorder::readBlock(const llvm::MachineBasicBlock &block, MachineFunctionState &now) {
    readHead(block, now);
    const MachineFunctionState::BlockState &known = now.blocks[&block];
    Block read{
        known.id, tables_.intern(nameOf(block)), {known.head.begin(), known.head.end()}, edgesOf(block, now)};
    for (const llvm::MachineBasicBlock *predecessor : block.predecessors())
        read.predecessors.push_back(now.idOf(predecessor));
    for (const llvm::MachineInstr &instruction : block.instrs()) {
        const InstructionState &is = now.instructions[&instruction];
        read.instructions.push_back(is.index);
        if (instruction.isInsideBundle() && !instruction.isBundledWithSucc())
            read.instructions.push_back(
                send(Instruction{.id = idOfComment(is.line.id, "}"),
                                 .lineTemplate = tables_.intern(LineTemplate{LineKind::Comment, "  }"})}));
    }
    return read;
}

std::vector<InstructionIndex> MachineRecorder::readHead(const MachineFunctionState &now) {
    std::vector<InstructionIndex> head;
    llvm::StringMap<std::uint32_t> topics;
    for (const std::string &text : MachinePrinter::head(function_)) {
        Instruction line =
            lineWithPlaceholders(head.empty() ? LineKind::Header : LineKind::Comment, text, tables_,
                                 [&](llvm::StringRef rest) { return findBlock(rest, now); });
        const llvm::StringRef topic = llvm::StringRef(text).split(':').first.split("%bb.").first;
        line.id = head.empty() ? version_.id : idOfComment(version_.id, topic, topics[topic]++);
        head.push_back(send(line));
    }
    return head;
}

ValueId MachineRecorder::idOfComment(ValueId owner, std::string_view topic, std::uint32_t repeat) {
    ValueId &id = comments_[Hash().add(number(owner)).add(topic).add(repeat).value()];
    if (id == ValueId::None)
        id = tables_.newId();
    return id;
}

InstructionIndex MachineRecorder::send(const Instruction &line) {
    const auto [sent, isNew] = sentLines_.try_emplace(hashText(line).add(number(line.id)).value());
    if (isNew)
        sent->second = tables_.add(line);
    return sent->second;
}

BlockIndex MachineRecorder::send(Block block) {
    // The block's lines list its predecessors, so these need no hashing.
    Hash hash = Hash().add(number(block.name));
    for (const InstructionIndex line : block.instructions)
        hash.add(number(line));
    for (const Edge &edge : block.edges)
        hash.add(number(edge.kind)).add(std::bit_cast<std::uint32_t>(edge.probability));
    const auto [sent, isNew] = sentBlocks_.try_emplace(hash.value());
    if (isNew)
        sent->second = tables_.add(std::move(block));
    return sent->second;
}

} // namespace irscope
