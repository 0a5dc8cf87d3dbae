#include "worker/llvm/record/recorder.h"

#include "worker/llvm/record/body.h"
#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/memory.h"
#include "worker/llvm/record/remarks.h"
#include "worker/llvm/record/resources.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope {
namespace {

std::uint64_t briefPrintOf(const llvm::GlobalValue &global) {
    ChangeHashSink print;
    describeBriefly(global, print);
    return print.hash.value();
}

std::uint64_t namedMetadataPrintOf(const llvm::Module &module) {
    Hash hash;
    for (const llvm::NamedMDNode &named : module.named_metadata())
        for (const llvm::MDNode *node : named.operands())
            hash.add(&named).add(node);
    return hash.value();
}

/// Makes the next check read all of the body again.
void dropFingerprints(BodyState &body) {
    for (BodyState::Entry &entry : body.blocks) {
        entry.hash = 0;
        for (RecordedBlock::Row &row : entry.recorded->rows)
            row.hash = 0;
    }
}

Version::Kind kindOf(const llvm::GlobalValue &global) {
    if (!llvm::isa<llvm::Function>(global))
        return Version::Kind::Global;
    return global.isDeclaration() ? Version::Kind::Declaration : Version::Kind::Function;
}

} // namespace

class Recorder::State {
public:
    State(const llvm::Module &module, Tables &tables) : module_(module), tables_(tables) {
        preamble_.version = {.id = tables.newId(), .kind = Version::Kind::Preamble};
        std::size_t values = module.global_size() + module.size();
        for (const llvm::Function &function : module) {
            values += function.arg_size();
            for (const llvm::BasicBlock &block : function)
                values += 1 + block.size();
        }
        identities.reserve(values);
    }

    void checkModule() {
        listMembers();
        if (printer_.types.updateNames(module_))
            forgetAllText();
        // Function by function in module order, so that metadata is numbered from the top down.
        for (GlobalState *part : members_)
            check(*part);
        identities.metadata.checkAll();
        checkPreamble();
        settle();
    }

    void checkFunctions(llvm::ArrayRef<const llvm::Function *> functions, Scope scope) {
        for (const llvm::Function *function : functions) {
            GlobalState &part = identities.globalState(*function);
            check(part, scope >= Scope::Unit);
            checkBriefly(part.referencedByBody);
        }
        if (scope >= Scope::Unit) {
            // A pass gives attributes to the library function that it calls, even if it folds the call again.
            checkBriefly(libraryFunctions_);
            if (namedMetadataPrintOf(module_) != namedMetadataPrint_)
                checkPreamble();
        }
        if (scope >= Scope::CallGraph) {
            checkCallers(functions);
            checkEntryCounts();
        }
        if (scope >= Scope::Globals)
            checkBriefly(members_);
        settle();
    }

    void markDead(const llvm::Function &function) {
        GlobalState &dead = identities.globalState(function);
        printer_.deadFunctions.insert(&function);
        dying_.push_back(&dead);
        // The members are not listed again for each dead function, since that would take quadratic time.
        identities.membersChanged |= !function.hasName();
        const llvm::Metadata *operand =
            llvm::ValueAsMetadata::getIfExists(const_cast<llvm::Function *>(&function));
        if (!operand)
            return;
        identities.metadata.suspectUsersOf(operand);
        for (GlobalState *part : members_)
            if (llvm::is_contained(part->referencedByBody, &dead)) {
                dropFingerprints(part->body);
                identities.markDirty(*part);
            }
    }

    /// Gives whether the part has changed.
    bool check(GlobalState &part, bool readsNames = true) {
        const bool suspect = std::exchange(part.dirty, false);
        if (!part.value || handedOver.contains(&part) || printer_.deadFunctions.contains(part.value))
            return false;
        ChangeHashSink head;
        describe(*part.value, head);
        const auto *function = llvm::dyn_cast<llvm::Function>(part.value);
        const bool headDiffers = std::exchange(part.headerHash, head.hash.value()) != head.hash.value();
        const auto wasReplaced = [](const GlobalState *named) { return named->replaced; };
        // The head comes first, so that metadata is numbered from the top down.
        std::optional<Version> changed;
        if (headDiffers || part.replaced ||
            (suspect && std::ranges::any_of(part.referencedByHeader, wasReplaced)))
            readHead(part, changed.emplace(part.version));
        const bool bodyDiffers = function && bodies_.update(*function, part, readsNames);
        if (!suspect && !changed && !bodyDiffers)
            return false;

        Version version = changed ? std::move(*changed) : part.version;
        if (function && function->hasMetadata())
            identities.metadata.check(function->getSubprogram());
        if (bodyDiffers) {
            checkBlockAddressesOf(part);
            version.size = part.body.size;
            version.blocks.clear();
            for (const BodyState::Entry &entry : part.body.blocks)
                version.blocks.push_back(entry.index);
            version.memory = memoryFactsOf(*function, identities, tables_);
        }
        if (function && isForGpu_)
            version.resources = resourceFactsOf(*function, identities);
        else if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(part.value))
            version.resources = resourceFactsOf(*variable, identities);
        return publish(part, std::move(version));
    }

    /// Whether a look at the loop and the blocks next to it finds no change, where that saves much.
    bool looksUnchanged(const llvm::Loop &loop, const GlobalState &part) const {
        constexpr std::size_t fewBlocks = 32;
        if (part.dirty || part.body.blocks.size() < std::max(fewBlocks, std::size_t{3} * loop.getNumBlocks()))
            return false;
        llvm::SmallVector<llvm::BasicBlock *, 32> blocks(loop.blocks());
        loop.getUniqueExitBlocks(blocks);
        // What a pass hoists, it hoists to the preheader of this loop or of one around it.
        for (const llvm::Loop *outer = &loop; outer; outer = outer->getParentLoop())
            if (llvm::BasicBlock *before = outer->getLoopPredecessor())
                blocks.push_back(before);
        return bodies_.areUnchanged(blocks, llvm::cast<llvm::Function>(*part.value), part);
    }

    void settle() {
        if (!identities.deleted.empty())
            identities.metadata.checkThoseNamingGlobals();
        while (true) {
            if (identities.membersChanged || module_.getValueSymbolTable().size() != namedCount_ ||
                lastVariable() != lastVariable_)
                listMembers();
            if (!identities.dirtyGlobals.empty()) {
                for (GlobalState *part : std::exchange(identities.dirtyGlobals, {}))
                    if (part->dirty)
                        check(*part);
            } else if (!identities.metadata.suspects.empty() || printer_.types.size() != typeCount_) {
                checkPreamble();
            } else {
                break;
            }
        }
        identities.sendReplacements();
        anchors.endStep();
        for (GlobalState *part : std::exchange(dying_, {}))
            remove(*part);
        for (GlobalState *part : std::exchange(identities.deleted, {})) {
            part->replaced = false;
            if (!part->value)
                remove(*part);
        }
        if (std::exchange(orderChanged_, false))
            sendOrder();
    }

    [[nodiscard]] ValueId idOfPreamble() const { return preamble_.version.id; }

private:
    void checkBriefly(llvm::ArrayRef<GlobalState *> parts) {
        for (GlobalState *part : parts)
            if (part->value && part->summaryHash != briefPrintOf(*part->value))
                identities.markDirty(*part);
    }

    void checkCallers(llvm::ArrayRef<const llvm::Function *> functions) {
        llvm::SmallSetVector<const llvm::Function *, 8> callers;
        for (const llvm::Function *function : functions)
            for (const llvm::User *user : function->users())
                if (const auto *call = llvm::dyn_cast<llvm::Instruction>(user); call && call->getParent())
                    callers.insert(call->getFunction());
        for (const llvm::Function *caller : callers)
            if (caller && !llvm::is_contained(functions, caller))
                check(identities.globalState(*caller), /*readsNames=*/false);
    }

    /// Inlining takes the count of a call off its callee. One step can inline through several levels of
    /// calls, so the callee need not be one that the unit ever named.
    void checkEntryCounts() {
        if (hasEntryCounts_)
            for (GlobalState *part : members_)
                if (const auto *function = llvm::dyn_cast_or_null<llvm::Function>(part->value);
                    function && function->getMetadata(llvm::LLVMContext::MD_prof) != part->entryCount)
                    identities.markDirty(*part);
    }

    /// The text of a block's address changes with the function that the block is in.
    void checkBlockAddressesOf(GlobalState &part) {
        const bool has = llvm::any_of(part.body.blocks, [](const BodyState::Entry &block) {
            return llvm::cast<llvm::BasicBlock>(block.address)->hasAddressTaken();
        });
        if (std::exchange(part.hasBlockAddresses, has) || has)
            for (GlobalState *other : members_)
                if (other != &part && (llvm::is_contained(other->referencedByHeader, &part) ||
                                       std::ranges::binary_search(other->referencedByBody, &part)))
                    identities.markDirty(*other);
    }

    /// A type's name is part of every shape that has the type in it.
    void forgetAllText() {
        bodies_.forgetShapes();
        identities.metadata.suspectAll();
        for (GlobalState *part : members_) {
            part->headerHash = 0;
            dropFingerprints(part->body);
        }
    }

    void remove(GlobalState &part) {
        if (std::exchange(part.sent, false))
            tables_.channel().send(record::Removed{part.version.id});
        part.body = BodyState();
    }

    /// An unnamed variable that a pass adds is in no symbol table.
    [[nodiscard]] const llvm::GlobalVariable *lastVariable() const {
        return module_.global_empty() ? nullptr : &*std::prev(module_.global_end());
    }

    void listMembers() {
        std::vector<GlobalState *> members;
        members.reserve(members_.size() + 1);
        const auto add = [&](const auto &globals) {
            for (const llvm::GlobalValue &global : globals) {
                if (printer_.deadFunctions.contains(&global))
                    continue;
                const bool inPlace =
                    members.size() < members_.size() && members_[members.size()]->value == &global;
                members.push_back(inPlace ? members_[members.size()] : &identities.globalState(global));
            }
        };
        add(module_.globals());
        add(module_.aliases());
        add(module_.ifuncs());
        add(module_.functions());
        const auto wasReplaced = [](const GlobalState *named) { return named->replaced; };
        if (!identities.deleted.empty())
            for (GlobalState *part : members)
                if (std::ranges::any_of(part->referencedByBody, wasReplaced) ||
                    std::ranges::any_of(part->referencedByHeader, wasReplaced)) {
                    // The global's address may be another's by now.
                    dropFingerprints(part->body);
                    identities.markDirty(*part);
                }
        orderChanged_ |= members != members_;
        members_ = std::move(members);
        identities.membersChanged = false;
        namedCount_ = module_.getValueSymbolTable().size();
        lastVariable_ = lastVariable();
    }

    void sendOrder() {
        record::ModuleOrder order{{preamble_.version.id}};
        for (const GlobalState *part : members_)
            order.members.push_back(part->version.id);
        tables_.channel().send(std::move(order));
    }

    Instruction lineOf(ValueId id, LineTemplate shape, const OperandList &operandRefs, GlobalState &part) {
        Instruction line{.id = id};
        if (shape.kind ==
            LineKind::Comment) // Its opening words tell it from another comment on the same global.
            line.name = tables_.intern(shape.text.substr(0, shape.text.find(':')));
        else
            for (const OperandRef &operandRef : operandRefs.list())
                line.operands.push_back(identities.resolve(operandRef, id, part.referencedByHeader));
        line.lineTemplate = tables_.intern(std::move(shape));
        return line;
    }

    void setHead(GlobalState &part, std::vector<Instruction> lines, Version &version) {
        std::vector<InstructionIndex> head;
        head.reserve(lines.size());
        for (std::size_t i = 0; i < lines.size(); ++i)
            head.push_back(i < part.head.size() && part.head[i] == lines[i] ? version.headerLines[i]
                                                                            : tables_.add(lines[i]));
        version.headerLines = std::move(head);
        part.head = std::move(lines);
    }

    void readHead(GlobalState &part, Version &version) {
        const llvm::GlobalValue &global = *part.value;
        part.summaryHash = briefPrintOf(global);
        version.kind = kindOf(global);
        if (part.name != global.getName()) {
            orderChanged_ |= part.name.empty() || !global.hasName(); // Unnamed globals are numbered anew.
            part.name = global.getName();
            version.name = tables_.intern(part.name);
            const std::string demangled = part.isFunction ? llvm::demangle(part.name) : part.name;
            version.demangled = demangled == part.name ? TextId::Empty : tables_.intern(demangled);
        }
        if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
            part.entryCount = function->getMetadata(llvm::LLVMContext::MD_prof);
            hasEntryCounts_ |= part.entryCount != nullptr;
            if (llvm::LibFunc which{};
                library_.getLibFunc(part.name, which) && !std::exchange(part.isLibraryFunction, true))
                libraryFunctions_.push_back(&part);
        }
        version.arguments.clear();
        if (version.kind == Version::Kind::Function)
            for (const llvm::Argument &argument : llvm::cast<llvm::Function>(global).args())
                version.arguments.push_back(
                    {identities.local(&argument, &part), tables_.intern(argument.getName())});

        OperandList operandRefs;
        std::vector<Instruction> lines;
        part.referencedByHeader.clear();
        for (LineTemplate &shape : printer_.print(global, operandRefs))
            lines.push_back(lineOf(version.id, std::move(shape), operandRefs, part));
        setHead(part, std::move(lines), version);
    }

    void checkPreamble() {
        std::vector<Instruction> lines;
        preamble_.referencedByHeader.clear();
        namedMetadataPrint_ = namedMetadataPrintOf(module_);
        typeCount_ = printer_.types.size();
        for (TemplatePrinter::PreambleLine &line : printer_.preamble()) {
            ValueId &id = preambleIds_[line.key];
            if (id == ValueId::None)
                id = tables_.newId();
            lines.push_back(lineOf(id, std::move(line.shape), line.operandRefs, preamble_));
        }
        // A node keeps its id when it is edited in place. Its new text becomes a line of the preamble.
        for (const MetadataEdits::Node &node : std::exchange(identities.metadata.suspects, {}))
            if (std::optional<Instruction> line = identities.redefine(node)) {
                Instruction &known = editedNodes_[number(node.id)];
                line->id = known.id == ValueId::None ? tables_.newId() : known.id;
                known = std::move(*line);
            }
        llvm::append_range(lines, llvm::make_second_range(editedNodes_));
        Version version = preamble_.version;
        setHead(preamble_, std::move(lines), version);
        publish(preamble_, std::move(version));
    }

    bool publish(GlobalState &part, Version version) {
        identities.defineAnnotations();
        if (std::exchange(part.sent, true) && version == part.version)
            return false;
        part.version = version;
        tables_.channel().send(std::move(version));
        return true;
    }

    const llvm::Module &module_;
    Tables &tables_;
    const bool isForGpu_ = canHaveGpuResources(module_);
    const llvm::TargetLibraryInfoImpl library_{module_.getTargetTriple()};
    TemplatePrinter printer_{module_};

public:
    ValueIds identities{tables_, printer_};
    RemarkLocator anchors{identities};
    llvm::DenseSet<const GlobalState *> handedOver;

private:
    BodyRecorder bodies_{tables_, printer_, identities};
    std::vector<GlobalState *> members_;
    std::vector<GlobalState *> libraryFunctions_;
    std::vector<GlobalState *> dying_; ///< Marked as dead in this step.
    std::size_t namedCount_ = 0;
    const llvm::GlobalVariable *lastVariable_ = nullptr;
    bool hasEntryCounts_ = false;
    bool orderChanged_ = true;
    GlobalState preamble_;
    llvm::StringMap<ValueId> preambleIds_;
    std::uint64_t namedMetadataPrint_ = 0;
    std::size_t typeCount_ = 0;
    llvm::MapVector<std::uint32_t, Instruction> editedNodes_; ///< By AnnotationId.
};

Recorder::Recorder(const llvm::Module &module, Tables &tables)
    : state_(std::make_unique<State>(module, tables)) {
    checkModule();
}

Recorder::~Recorder() = default;

void Recorder::checkModule() {
    state_->checkModule();
}

void Recorder::checkFunctions(llvm::ArrayRef<const llvm::Function *> functions, Scope scope) {
    if (scope == Scope::Module)
        state_->checkModule();
    else
        state_->checkFunctions(functions, scope);
}

void Recorder::markDead(const llvm::Function &function) {
    state_->markDead(function);
}

void Recorder::checkIdleLoop(const llvm::Loop &loop) {
    const llvm::Function *function = loop.getHeader()->getParent();
    if (state_->looksUnchanged(loop, state_->identities.globalState(*function)))
        state_->settle();
    else
        checkFunctions(function, Scope::IdleUnit);
}

void Recorder::recordKnownChanges() {
    state_->settle();
}

void Recorder::locateRemark(Remark &remark, const llvm::DiagnosticInfoIROptimization &source) {
    state_->anchors.locate(remark, source);
}

void Recorder::transferId(const llvm::Value &heir, const llvm::Value &old) {
    state_->identities.reassign(&heir, state_->identities.local(&old));
}

ValueId Recorder::idOf(const llvm::GlobalValue &global) {
    return state_->identities.globalState(global).version.id;
}

std::vector<ValueId> Recorder::releaseToCodegen(const llvm::Function &function) {
    checkFunctions({&function});
    state_->handedOver.insert(&state_->identities.globalState(function));
    std::vector<ValueId> blocks;
    for (const llvm::BasicBlock &block : function)
        blocks.push_back(state_->identities.local(&block));
    return blocks;
}

AnnotationId Recorder::idOfMetadata(const llvm::MDNode &node) {
    const AnnotationId id = state_->identities.annotation(OperandRef::of(&node));
    state_->identities.defineAnnotations();
    return id;
}

ValueId Recorder::idOfPreamble() const {
    return state_->idOfPreamble();
}

} // namespace irscope
