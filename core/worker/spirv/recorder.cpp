#include "worker/spirv/recorder.h"

#include "worker/spirv/divergence.h"
#include "worker/spirv/resources/resources.h"

#include <llvm/ADT/StringRef.h>

namespace irscope::spirv {
namespace {

using enum spv::Op;

/// Moves the resource facts of one function or variable out of `resources`.
ResourceFacts takeFacts(ModuleResources &resources, const Statement &definition, ValueId id) {
    if (definition.opcode == OpFunction)
        return std::move(resources.functions[definition.result]);
    std::vector<Resource> &declared = resources.module.declared;
    const auto own = std::ranges::find(declared, id, &Resource::id);
    return own == declared.end() ? ResourceFacts() : ResourceFacts{.declared = {std::move(*own)}};
}

} // namespace

Recorder::Recorder(Tables &tables, ModuleOrigin origin, SourceLocations *locations)
    : tables_(tables), origin_(std::move(origin)), ids_(tables), sourceLocations_(locations),
      preambleId_(tables.newId()), trailerId_(tables.newId()), order_(origin_.replaced) {}

void Recorder::record(const Words &words, Numbering numbering, const Words &debugBuild) {
    if (words == words_)
        return;
    words_ = words;
    RecordSink &sink = tables_.sink();
    const Result<std::vector<Statement>> statements = statementsOf(words_);
    if (!statements)
        return sink.fail(Failure{"the module cannot be disassembled: " + statements.failure().message,
                                 Failure::Kind::CompilerCrash});
    outline_ = outlineOf(*statements);
    statements_ = *statements;
    const Declarations module(statements_);
    locations_ = sourceLocations_ ? sourceLocations_->of(module, debugBuild)
                                  : std::vector<AnnotationId>(statements_.size());
    inherit();
    ids_.update(*statements, outline_, numbering);
    ModuleResources resources =
        findResources(module, [&](const Statement &statement) { return ids_.of(statement); });
    std::unordered_map<const Statement *, std::vector<ValueId>> divergentBlocks;
    for (const std::span<const Statement> function : module.functions()) {
        std::vector<ValueId> &blocks = divergentBlocks[function.data()];
        for (const std::uint32_t label : divergentBlocksOf(module, function))
            blocks.push_back(ids_.ofResult(label));
        std::ranges::sort(blocks);
    }

    std::vector<ValueId> order;
    std::unordered_map<ValueId, Version> versions;
    for (const Section &section : outline_.sections) {
        const ValueId id = section.definition ? ids_.of(*section.definition)
                           : order.empty()    ? preambleId_
                                              : trailerId_;
        Version version = versionOf(section, id);
        if (section.definition)
            version.resources = takeFacts(resources, *section.definition, id);
        else if (id == preambleId_)
            version.resources.entryPoints = resources.module.entryPoints;
        if (version.kind == Version::Kind::Function)
            version.divergentBlocks = std::move(divergentBlocks[section.definition]);
        if (const auto old = versions_.find(id); old == versions_.end() || old->second != version)
            sink.send(version);
        order.push_back(id);
        versions.insert_or_assign(id, std::move(version));
    }
    for (const ValueId id : order_)
        if (!versions.contains(id))
            sink.send(record::Removed{id});
    if (std::exchange(order_, order) != order)
        sendOrder();
    versions_ = std::move(versions);
}

void Recorder::setNeighbours(std::vector<ValueId> before, std::vector<ValueId> after) {
    origin_.before = std::move(before);
    origin_.after = std::move(after);
}

void Recorder::inherit() {
    for (const Section &section : outline_.sections) {
        if (!section.definition ||
            (section.kind == Version::Kind::Global && section.definition->opcode != OpVariable))
            continue;
        const std::string name =
            section.sourceName.empty() ? std::string(section.definition->name()) : section.sourceName;
        if (const auto inherited = origin_.inheritedIds.extract(name))
            ids_.inherit(section.definition->result, inherited.mapped());
    }
    origin_.inheritedIds.clear();
}

void Recorder::sendOrder() {
    record::ModuleOrder all{origin_.before};
    all.members.insert(all.members.end(), order_.begin(), order_.end());
    all.members.insert(all.members.end(), origin_.after.begin(), origin_.after.end());
    tables_.sink().send(all);
}

Version Recorder::versionOf(const Section &section, ValueId id) {
    Version version{.id = id, .kind = section.kind, .language = Language::Spirv};
    if (section.definition) {
        version.name = tables_.intern(section.definition->name());
        // glslang writes a function's parameter types after its name.
        std::string plain = section.sourceName.substr(0, section.sourceName.find('('));
        if (origin_.isStage && section.kind == Version::Kind::Function && plain != origin_.kernel) {
            const std::string own(section.definition->name());
            version.name = tables_.intern(origin_.kernel + '.' + own);
            plain = origin_.kernel + "::" + (plain.empty() ? own : plain);
        }
        if (plain != section.definition->name())
            version.demangled = tables_.intern(plain);
    }
    if (id == preambleId_)
        version.headerLines.push_back(
            shared({.id = id,
                    .lineTemplate = tables_.intern(LineTemplate{
                        LineKind::Comment,
                        "; Version: " + spirv::versionOf(words_) +
                            (origin_.kernel.empty()
                                 ? ""
                                 : (origin_.isStage ? ", stage " : ", kernel ") + origin_.kernel)})}));
    for (const Statement *statement : section.head) {
        version.headerLines.push_back(lineOf(*statement, LineKind::Header, section));
        if (statement->result != 0 && statement != section.definition)
            version.arguments.push_back({ids_.of(*statement), tables_.intern(statement->name())});
    }
    for (const Statements &block : section.blocks)
        version.blocks.push_back(blockOf(block, section, version));
    return version;
}

BlockIndex Recorder::blockOf(const Statements &statements, const Section &section, Version &version) {
    const Statement &label = *statements.front();
    Block block{.id = ids_.of(label), .name = tables_.intern(label.name())};
    for (const Statement *statement : std::span(statements).subspan(1)) {
        const LineKind kind = statement->isDebugInfo() ? LineKind::Debug : LineKind::Instruction;
        block.instructions.push_back(lineOf(*statement, kind, section));
        version.size += kind == LineKind::Instruction;
        addSuccessors(*statement, block);
    }
    const auto [known, isNew] = blocks_.try_emplace(block.id);
    if (isNew || known->second.first != block)
        known->second = {block, tables_.add(block)};
    return known->second.second;
}

void Recorder::addSuccessors(const Statement &statement, Block &block) {
    const auto target = [&](std::size_t ref) { return ids_.ofResult(statement.idRefs[ref].id); };
    if (statement.opcode == OpSelectionMerge || statement.opcode == OpLoopMerge) {
        block.merge = target(0);
        block.continueTarget = statement.opcode == OpLoopMerge ? target(1) : ValueId::None;
    } else if (statement.opcode == OpBranch) {
        block.edges = {{target(0)}};
    } else if (statement.opcode == OpBranchConditional) {
        block.edges = {{target(1), Edge::Kind::True}, {target(2), Edge::Kind::False}};
        const auto weights = statement.words.subspan(4);
        if (weights.size() == 2 && (weights[0] != 0 || weights[1] != 0))
            for (const std::size_t i : {0, 1})
                block.edges[i].probability = float(weights[i]) / (float(weights[0]) + float(weights[1]));
    } else if (statement.opcode == OpSwitch) {
        block.edges = {{target(1), Edge::Kind::Default}};
        for (std::size_t i = 2; i < statement.idRefs.size(); ++i)
            block.edges.push_back({target(i), Edge::Kind::Case,
                                   tables_.intern(llvm::StringRef(statement.textBefore(i)).trim())});
    }
}

InstructionIndex Recorder::lineOf(const Statement &statement, LineKind kind, const Section &section) {
    Instruction line{.id = ids_.of(statement)};
    // An instruction keeps its first location, so that a change in the debug build alone is not recorded.
    if (const auto known = instructions_.find(line.id); known != instructions_.end())
        line.location = known->second.first.location;
    else if (kind == LineKind::Instruction)
        line.location = locations_[&statement - statements_.data()];
    const bool isIndented =
        kind != LineKind::Header || (section.kind == Version::Kind::Global && statement.result == 0);
    LineTemplate pattern{kind, isIndented ? "  " : ""};
    for (std::size_t i = 0; i < statement.idRefs.size(); ++i) {
        const Statement::IdRef &ref = statement.idRefs[i];
        pattern.text += statement.textBefore(i);
        const auto found = outline_.definitions.find(ref.id);
        const bool isDefined = found != outline_.definitions.end();
        const Statement *owner = isDefined ? found->second.function : nullptr;
        // A listing can resolve only its own function's locals, and the local that the line is named after.
        const bool namesLine = owner && i == 0 && (statement.result != 0 || !section.definition);
        if (!isDefined || (owner && owner != section.definition && !namesLine)) {
            pattern.text += statement.text.substr(ref.begin, ref.end - ref.begin);
            continue;
        }
        if (namesLine)
            line.name = tables_.intern(found->second.statement->name());
        const auto offset = static_cast<std::uint32_t>(pattern.text.size());
        if (namesLine && statement.result != 0) {
            pattern.placeholders.push_back({offset, Placeholder::Kind::Result});
        } else {
            pattern.placeholders.push_back({offset,
                                            owner ? Placeholder::Kind::Local : Placeholder::Kind::Global,
                                            static_cast<std::uint32_t>(line.operands.size())});
            line.operands.push_back(number(ids_.ofResult(ref.id)));
        }
    }
    pattern.text += statement.textBefore(statement.idRefs.size());
    line.lineTemplate = tables_.intern(std::move(pattern));
    return shared(line);
}

InstructionIndex Recorder::shared(const Instruction &instruction) {
    const auto [known, isNew] = instructions_.try_emplace(instruction.id);
    if (isNew || known->second.first != instruction)
        known->second = {instruction, tables_.add(instruction)};
    return known->second.second;
}

} // namespace irscope::spirv
