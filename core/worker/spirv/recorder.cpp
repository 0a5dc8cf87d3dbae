#include "worker/spirv/recorder.h"

#include "worker/spirv/resources.h"

#include <llvm/ADT/StringRef.h>

namespace irscope::spirv {
namespace {

using enum spv::Op;

bool isLocation(const Statement &statement) {
    return statement.opcode == OpLine || statement.opcode == OpNoLine;
}

/// Takes out what belongs to a part that defines something: a function's facts, or a variable's resource.
ResourceFacts takeFacts(ModuleResources &resources, const Statement &definition, ValueId id) {
    if (definition.opcode == OpFunction)
        return std::move(resources.functions[definition.result]);
    std::vector<Resource> &declared = resources.module.declared;
    const auto own = std::ranges::find(declared, id, &Resource::id);
    return own == declared.end() ? ResourceFacts() : ResourceFacts{.declared = {std::move(*own)}};
}

} // namespace

Recorder::Recorder(Tables &tables, ModuleOrigin descent)
    : tables_(tables), descent_(std::move(descent)), identities_(tables), opening_(tables.newId()),
      closing_(tables.newId()), order_(descent_.replaced) {}

void Recorder::record(const Words &words, Numbering numbering) {
    if (words == words_)
        return;
    words_ = words;
    Channel &channel = tables_.channel();
    const Result<std::vector<Statement>> statements = statementsOf(words_);
    if (!statements)
        channel.finish(Failure{"the module cannot be disassembled: " + statements.failure().message,
                               Failure::Kind::CompilerCrash});
    outline_ = outlineOf(*statements);
    inherit();
    identities_.update(*statements, outline_, numbering);
    ModuleResources resources = findResources(words_, [&](std::size_t position, std::uint32_t) {
        return identities_.of(statements->at(position));
    });

    std::vector<ValueId> order;
    std::unordered_map<ValueId, Version> versions;
    for (const Section &part : outline_.parts) {
        const ValueId id = part.definition ? identities_.of(*part.definition)
                           : order.empty() ? opening_
                                           : closing_;
        Version version = versionOf(part, id);
        if (part.definition)
            version.resources = takeFacts(resources, *part.definition, id);
        else if (id == opening_)
            version.resources.entryPoints = resources.module.entryPoints;
        if (const auto old = versions_.find(id); old == versions_.end() || old->second != version)
            channel.send(version);
        order.push_back(id);
        versions.insert_or_assign(id, std::move(version));
    }
    for (const ValueId id : order_)
        if (!versions.contains(id))
            channel.send(record::Removed{id});
    if (std::exchange(order_, order) != order)
        sendOrder();
    versions_ = std::move(versions);
}

void Recorder::inherit() {
    for (const Section &part : outline_.parts) {
        if (!part.definition || (part.kind == Version::Kind::Global && part.definition->opcode != OpVariable))
            continue;
        const std::string name =
            part.sourceName.empty() ? std::string(part.definition->name()) : part.sourceName;
        if (const auto heir = descent_.inheritedIds.extract(name))
            identities_.inherit(part.definition->result, heir.mapped());
    }
    descent_.inheritedIds.clear();
}

void Recorder::sendOrder() {
    record::ModuleOrder all{descent_.before};
    all.members.insert(all.members.end(), order_.begin(), order_.end());
    all.members.insert(all.members.end(), descent_.after.begin(), descent_.after.end());
    tables_.channel().send(all);
}

Version Recorder::versionOf(const Section &part, ValueId id) {
    Version version{.id = id, .kind = part.kind, .language = Language::Spirv};
    if (part.definition) {
        version.name = tables_.intern(part.definition->name());
        // glslang writes a function's parameter types after its name.
        if (const std::string plain = part.sourceName.substr(0, part.sourceName.find('('));
            plain != part.definition->name())
            version.demangled = tables_.intern(plain);
    }
    if (id == opening_)
        version.headerLines.push_back(shared(
            {.id = id,
             .lineTemplate = tables_.intern(LineTemplate{
                 LineKind::Comment, "; Version: " + spirv::versionOf(words_) +
                                        (descent_.kernel.empty() ? "" : ", kernel " + descent_.kernel)})}));
    for (const Statement *statement : part.head) {
        version.headerLines.push_back(lineOf(*statement, LineKind::Header, part));
        if (statement->result != 0 && statement != part.definition)
            version.arguments.push_back({identities_.of(*statement), tables_.intern(statement->name())});
    }
    for (const Statements &block : part.blocks)
        version.blocks.push_back(blockOf(block, part, version));
    return version;
}

BlockIndex Recorder::blockOf(const Statements &statements, const Section &part, Version &version) {
    const Statement &label = *statements.front();
    Block block{.id = identities_.of(label), .name = tables_.intern(label.name())};
    for (const Statement *statement : std::span(statements).subspan(1)) {
        const LineKind kind = isLocation(*statement) ? LineKind::Debug : LineKind::Instruction;
        block.instructions.push_back(lineOf(*statement, kind, part));
        version.size += kind == LineKind::Instruction;
        addExits(*statement, block);
    }
    const auto [known, isNew] = blocks_.try_emplace(block.id);
    if (isNew || known->second.first != block)
        known->second = {block, tables_.add(block)};
    return known->second.second;
}

void Recorder::addExits(const Statement &statement, Block &block) {
    const auto target = [&](std::size_t mention) {
        return identities_.ofResult(statement.mentions[mention].id);
    };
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
        for (std::size_t i = 2; i < statement.mentions.size(); ++i)
            block.edges.push_back({target(i), Edge::Kind::Case,
                                   tables_.intern(llvm::StringRef(statement.textBefore(i)).trim())});
    }
}

InstructionIndex Recorder::lineOf(const Statement &statement, LineKind kind, const Section &part) {
    Instruction line{.id = identities_.of(statement)};
    const bool isIndented =
        kind != LineKind::Header || (part.kind == Version::Kind::Global && statement.result == 0);
    LineTemplate shape{kind, isIndented ? "  " : ""};
    for (std::size_t i = 0; i < statement.mentions.size(); ++i) {
        const Statement::Mention &mention = statement.mentions[i];
        shape.text += statement.textBefore(i);
        const auto found = outline_.definitions.find(mention.id);
        const bool isDefined = found != outline_.definitions.end();
        const Statement *home = isDefined ? found->second.function : nullptr;
        // A listing knows the locals of its own function, and the one whose name the line bears.
        const bool lendsName = home && i == 0 && (statement.result != 0 || !part.definition);
        if (!isDefined || (home && home != part.definition && !lendsName)) {
            shape.text += statement.text.substr(mention.begin, mention.end - mention.begin);
            continue;
        }
        if (lendsName)
            line.name = tables_.intern(found->second.statement->name());
        const auto offset = static_cast<std::uint32_t>(shape.text.size());
        if (lendsName && statement.result != 0) {
            shape.placeholders.push_back({offset, Placeholder::Kind::Result});
        } else {
            shape.placeholders.push_back({offset, home ? Placeholder::Kind::Local : Placeholder::Kind::Global,
                                          static_cast<std::uint32_t>(line.operands.size())});
            line.operands.push_back(number(identities_.ofResult(mention.id)));
        }
    }
    shape.text += statement.textBefore(statement.mentions.size());
    line.lineTemplate = tables_.intern(std::move(shape));
    return shared(line);
}

InstructionIndex Recorder::shared(const Instruction &instruction) {
    const auto [known, isNew] = instructions_.try_emplace(instruction.id);
    if (isNew || known->second.first != instruction)
        known->second = {instruction, tables_.add(instruction)};
    return known->second.second;
}

} // namespace irscope::spirv
