#include "worker/llvm/record/recorder.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/record/body.h"
#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/facts.h"
#include "worker/llvm/record/remarks.h"
#include "worker/llvm/record/uniformity.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope {
namespace {

std::uint64_t summaryHashOf(const llvm::GlobalValue &global) {
    ChangeHashSink sink;
    describeBriefly(global, sink);
    return sink.hash.value();
}

std::uint64_t argumentNamesHashOf(const llvm::Function &function) {
    Hash hash;
    for (const llvm::Argument &argument : function.args())
        hash.add(std::string_view(argument.getName()));
    return hash.value();
}

std::uint64_t namedMetadataHashOf(const llvm::Module &module) {
    Hash hash;
    for (const llvm::NamedMDNode &named : module.named_metadata())
        for (const llvm::MDNode *node : named.operands())
            hash.add(&named).add(node);
    return hash.value();
}

/// Makes the next check read all of the body again.
void dropHashes(BodyState &body) {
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
        ids.reserve(values);
    }

    void checkModule() {
        listMembers();
        if (printer_.types.updateNames(module_))
            forgetAllText();
        // Function by function in module order, so that metadata is numbered from the top down.
        for (GlobalState *state : members_)
            check(*state);
        ids.metadata.checkAll();
        checkPreamble();
        recordPending();
    }

    void checkFunctions(llvm::ArrayRef<const llvm::Function *> functions, Scope scope) {
        for (const llvm::Function *function : functions) {
            GlobalState &state = ids.globalState(*function);
            check(state, scope >= Scope::Unit);
            checkSummaries(state.referencedByBody);
        }
        if (scope >= Scope::Unit) {
            // A pass gives attributes to the library function that it calls, even if it folds the call again.
            checkSummaries(libraryFunctions_);
            if (namedMetadataHashOf(module_) != namedMetadataHash_)
                checkPreamble();
        }
        if (scope >= Scope::CallGraph) {
            checkCallers(functions);
            checkEntryCounts();
        }
        if (scope >= Scope::Globals)
            checkSummaries(members_);
        recordPending();
    }

    void markDead(const llvm::Function &function) {
        GlobalState &dead = ids.globalState(function);
        printer_.deadFunctions.insert(&function);
        dying_.push_back(&dead);
        // The members are not listed again for each dead function, since that would take quadratic time.
        ids.membersChanged |= !function.hasName();
        const llvm::Metadata *operand =
            llvm::ValueAsMetadata::getIfExists(const_cast<llvm::Function *>(&function));
        if (!operand)
            return;
        ids.metadata.suspectUsersOf(operand);
        for (GlobalState *state : members_)
            if (llvm::is_contained(state->referencedByBody, &dead)) {
                dropHashes(state->body);
                ids.markDirty(*state);
            }
    }

    /// Records a new version of the function or global if it has changed. Returns true if it has.
    bool check(GlobalState &state, bool readsNames = true) {
        const bool wasDirty = std::exchange(state.dirty, false);
        if (!state.value || inCodegen.contains(&state) || printer_.deadFunctions.contains(state.value))
            return false;
        ChangeHashSink head;
        describe(*state.value, head);
        const auto *function = llvm::dyn_cast<llvm::Function>(state.value);
        const bool headDiffers = std::exchange(state.headerHash, head.hash.value()) != head.hash.value();
        const auto wasReplaced = [](const GlobalState *named) { return named->replaced; };
        // The header comes first, so that metadata is numbered from the top down.
        std::optional<Version> changed;
        if (headDiffers || state.replaced ||
            (wasDirty && std::ranges::any_of(state.referencedByHeader, wasReplaced)))
            readHeader(state, changed.emplace(state.version));
        const std::pair names(state.body.names, state.body.sumOfNames);
        const bool bodyDiffers = function && bodies_.update(*function, state, readsNames);
        // Looking up a name is slow, and the arguments' names are among those that the body's hashes cover.
        // So without `readsNames`, two that are only swapped are not noticed yet.
        if (function && !changed &&
            (!function->getValueSymbolTable() ||
             names != std::pair(state.body.names, state.body.sumOfNames)) &&
            argumentNamesHashOf(*function) != state.argumentNamesHash)
            readHeader(state, changed.emplace(state.version));
        if (!wasDirty && !changed && !bodyDiffers)
            return false;

        Version version = changed ? std::move(*changed) : state.version;
        if (function && function->hasMetadata())
            ids.metadata.check(function->getSubprogram());
        if (bodyDiffers) {
            checkBlockAddressesOf(state);
            version.size = state.body.size;
            version.blocks.clear();
            for (const BodyState::Entry &entry : state.body.blocks)
                version.blocks.push_back(entry.index);
            version.memory = memoryFactsOf(*function, ids, tables_);
        }
        if (function && isForGpu_) {
            version.resources = resourceFactsOf(*function, ids);
            version.divergentBlocks = divergentBlocksOf(*function);
        } else if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(state.value)) {
            version.resources = resourceFactsOf(*variable, ids);
        }
        return publish(state, std::move(version));
    }

    std::vector<ValueId> divergentBlocksOf(const llvm::Function &function) {
        std::vector<ValueId> blocks;
        if (function.size() < 2)
            return blocks;
        uniformity_.analyse(function, [&](llvm::UniformityInfo &info) {
            for (const llvm::BasicBlock &block : function)
                if (block.getTerminator()->getNumSuccessors() > 1 && info.hasDivergentTerminator(block))
                    blocks.push_back(ids.local(&block));
        });
        std::ranges::sort(blocks);
        return blocks;
    }

    /// Returns true if the loop and the blocks next to it are unchanged. Tries only if that saves much time.
    bool looksUnchanged(const llvm::Loop &loop, const GlobalState &state) const {
        constexpr std::size_t fewBlocks = 32;
        if (state.dirty ||
            state.body.blocks.size() < std::max(fewBlocks, std::size_t{3} * loop.getNumBlocks()))
            return false;
        llvm::SmallVector<llvm::BasicBlock *, 32> blocks(loop.blocks());
        loop.getUniqueExitBlocks(blocks);
        // A pass hoists code only to the preheader of this loop or of an enclosing loop.
        for (const llvm::Loop *outer = &loop; outer; outer = outer->getParentLoop())
            if (llvm::BasicBlock *before = outer->getLoopPredecessor())
                blocks.push_back(before);
        return bodies_.areUnchanged(blocks, llvm::cast<llvm::Function>(*state.value), state);
    }

    void recordPending() {
        if (!ids.deleted.empty())
            ids.metadata.checkThoseNamingGlobals();
        while (true) {
            if (ids.membersChanged || module_.getValueSymbolTable().size() != namedCount_ ||
                lastVariable() != lastVariable_)
                listMembers();
            if (!ids.dirtyGlobals.empty()) {
                for (GlobalState *state : std::exchange(ids.dirtyGlobals, {}))
                    if (state->dirty)
                        check(*state);
            } else if (!ids.metadata.suspects.empty() || printer_.types.size() != typeCount_) {
                checkPreamble();
            } else {
                break;
            }
        }
        ids.sendReplacements();
        remarkLocator.endStep();
        for (GlobalState *state : std::exchange(dying_, {}))
            remove(*state);
        for (GlobalState *state : std::exchange(ids.deleted, {})) {
            state->replaced = false;
            if (!state->value)
                remove(*state);
        }
        if (std::exchange(orderChanged_, false))
            sendOrder();
    }

    [[nodiscard]] ValueId idOfPreamble() const { return preamble_.version.id; }

private:
    void checkSummaries(llvm::ArrayRef<GlobalState *> states) {
        for (GlobalState *state : states)
            if (state->value && state->summaryHash != summaryHashOf(*state->value))
                ids.markDirty(*state);
    }

    void checkCallers(llvm::ArrayRef<const llvm::Function *> functions) {
        llvm::SmallSetVector<const llvm::Function *, 8> callers;
        for (const llvm::Function *function : functions)
            for (const llvm::User *user : function->users())
                if (const auto *call = llvm::dyn_cast<llvm::Instruction>(user); call && call->getParent())
                    callers.insert(call->getFunction());
        for (const llvm::Function *caller : callers)
            if (caller && !llvm::is_contained(functions, caller))
                check(ids.globalState(*caller), /*readsNames=*/false);
    }

    /// Marks the functions whose entry counts changed. Inlining lowers the callee's count, and one step can
    /// inline through several levels of calls, so the unit may never have referred to that callee.
    void checkEntryCounts() {
        if (hasEntryCounts_)
            for (GlobalState *state : members_)
                if (const auto *function = llvm::dyn_cast_or_null<llvm::Function>(state->value);
                    function && function->getMetadata(llvm::LLVMContext::MD_prof) != state->entryCount)
                    ids.markDirty(*state);
    }

    /// Marks the users of this function's block addresses dirty: their text changes with the function.
    void checkBlockAddressesOf(GlobalState &state) {
        const bool has = llvm::any_of(state.body.blocks, [](const BodyState::Entry &block) {
            return llvm::cast<llvm::BasicBlock>(block.address)->hasAddressTaken();
        });
        if (std::exchange(state.hasBlockAddresses, has) || has)
            for (GlobalState *other : members_)
                if (other != &state && (llvm::is_contained(other->referencedByHeader, &state) ||
                                        std::ranges::binary_search(other->referencedByBody, &state)))
                    ids.markDirty(*other);
    }

    /// Drops all cached templates and hashes, since a type's name is in every template that uses the type.
    void forgetAllText() {
        bodies_.clearTemplateCache();
        ids.metadata.suspectAll();
        for (GlobalState *state : members_) {
            state->headerHash = 0;
            dropHashes(state->body);
        }
    }

    void remove(GlobalState &state) {
        if (std::exchange(state.sent, false))
            tables_.sink().send(record::Removed{state.version.id});
        state.body = BodyState();
    }

    /// Returns the last variable. This detects a new unnamed variable, which is in no symbol table.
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
                members.push_back(inPlace ? members_[members.size()] : &ids.globalState(global));
            }
        };
        add(module_.globals());
        add(module_.aliases());
        add(module_.ifuncs());
        add(module_.functions());
        const auto wasReplaced = [](const GlobalState *named) { return named->replaced; };
        if (!ids.deleted.empty())
            for (GlobalState *state : members)
                if (std::ranges::any_of(state->referencedByBody, wasReplaced) ||
                    std::ranges::any_of(state->referencedByHeader, wasReplaced)) {
                    // The deleted global's address may have been reused.
                    dropHashes(state->body);
                    ids.markDirty(*state);
                }
        orderChanged_ |= members != members_;
        members_ = std::move(members);
        ids.membersChanged = false;
        namedCount_ = module_.getValueSymbolTable().size();
        lastVariable_ = lastVariable();
    }

    void sendOrder() {
        record::ModuleOrder order{{preamble_.version.id}};
        for (const GlobalState *state : members_)
            order.members.push_back(state->version.id);
        tables_.sink().send(std::move(order));
    }

    Instruction lineOf(ValueId id, LineTemplate lineTemplate, const OperandList &operandRefs,
                       GlobalState &state) {
        Instruction line{.id = id};
        // A comment's opening words distinguish it from other comments on the same global.
        if (lineTemplate.kind == LineKind::Comment)
            line.name = tables_.intern(lineTemplate.text.substr(0, lineTemplate.text.find(':')));
        else
            for (const OperandRef &operandRef : operandRefs.list())
                line.operands.push_back(ids.resolve(operandRef, id, state.referencedByHeader));
        line.lineTemplate = tables_.intern(std::move(lineTemplate));
        return line;
    }

    void setHeader(GlobalState &state, std::vector<Instruction> lines, Version &version) {
        std::vector<InstructionIndex> head;
        head.reserve(lines.size());
        for (std::size_t i = 0; i < lines.size(); ++i)
            head.push_back(i < state.head.size() && state.head[i] == lines[i] ? version.headerLines[i]
                                                                              : tables_.add(lines[i]));
        version.headerLines = std::move(head);
        state.head = std::move(lines);
    }

    void readHeader(GlobalState &state, Version &version) {
        const llvm::GlobalValue &global = *state.value;
        state.summaryHash = summaryHashOf(global);
        version.kind = kindOf(global);
        if (state.name != global.getName()) {
            orderChanged_ |= state.name.empty() || !global.hasName(); // Unnamed globals are numbered anew.
            state.name = global.getName();
            version.name = tables_.intern(state.name);
            const std::string demangled = state.isFunction ? llvm::demangle(state.name) : state.name;
            version.demangled = demangled == state.name ? TextId::Empty : tables_.intern(demangled);
        }
        if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
            state.argumentNamesHash = argumentNamesHashOf(*function);
            state.entryCount = function->getMetadata(llvm::LLVMContext::MD_prof);
            hasEntryCounts_ |= state.entryCount != nullptr;
            if (llvm::LibFunc which{};
                library_.getLibFunc(state.name, which) && !std::exchange(state.isLibraryFunction, true))
                libraryFunctions_.push_back(&state);
        }
        version.arguments.clear();
        if (version.kind == Version::Kind::Function)
            for (const llvm::Argument &argument : llvm::cast<llvm::Function>(global).args())
                version.arguments.push_back(
                    {ids.local(&argument, &state), tables_.intern(argument.getName())});

        OperandList operandRefs;
        std::vector<Instruction> lines;
        state.referencedByHeader.clear();
        for (LineTemplate &lineTemplate : printer_.print(global, operandRefs))
            lines.push_back(lineOf(version.id, std::move(lineTemplate), operandRefs, state));
        setHeader(state, std::move(lines), version);
    }

    void checkPreamble() {
        std::vector<Instruction> lines;
        preamble_.referencedByHeader.clear();
        namedMetadataHash_ = namedMetadataHashOf(module_);
        typeCount_ = printer_.types.size();
        for (TemplatePrinter::PreambleLine &line : printer_.preamble()) {
            ValueId &id = preambleIds_[line.key];
            if (id == ValueId::None)
                id = tables_.newId();
            lines.push_back(lineOf(id, std::move(line.lineTemplate), line.operandRefs, preamble_));
        }
        // A node keeps its id when it is edited in place. Its new text becomes a line of the preamble.
        for (const MetadataEdits::Node &node : std::exchange(ids.metadata.suspects, {}))
            if (std::optional<Instruction> line = ids.redefine(node)) {
                Instruction &known = editedNodes_[number(node.id)];
                line->id = known.id == ValueId::None ? tables_.newId() : known.id;
                known = std::move(*line);
            }
        llvm::append_range(lines, llvm::make_second_range(editedNodes_));
        Version version = preamble_.version;
        setHeader(preamble_, std::move(lines), version);
        publish(preamble_, std::move(version));
    }

    bool publish(GlobalState &state, Version version) {
        ids.defineAnnotations();
        if (std::exchange(state.sent, true) && version == state.version)
            return false;
        state.version = version;
        tables_.sink().send(std::move(version));
        return true;
    }

    const llvm::Module &module_;
    Tables &tables_;
    const bool isForGpu_ = canHaveGpuResources(module_);
    const Uniformity uniformity_{module_};
    const llvm::TargetLibraryInfoImpl library_{versions::tripleOf(module_)};
    TemplatePrinter printer_{module_};

public:
    ValueIds ids{tables_, printer_};
    RemarkLocator remarkLocator{ids};
    llvm::DenseSet<const GlobalState *> inCodegen;

private:
    BodyRecorder bodies_{tables_, printer_, ids};
    std::vector<GlobalState *> members_;
    std::vector<GlobalState *> libraryFunctions_;
    std::vector<GlobalState *> dying_; ///< The functions marked as dead in this step.
    std::size_t namedCount_ = 0;
    const llvm::GlobalVariable *lastVariable_ = nullptr;
    bool hasEntryCounts_ = false;
    bool orderChanged_ = true;
    GlobalState preamble_;
    llvm::StringMap<ValueId> preambleIds_;
    std::uint64_t namedMetadataHash_ = 0;
    std::size_t typeCount_ = 0;
    llvm::MapVector<std::uint32_t, Instruction> editedNodes_; ///< The key is the AnnotationId.
};

Recorder::Recorder(const llvm::Module &module, Tables &tables)
    : tables_(tables), state_(std::make_unique<State>(module, tables)) {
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
    if (state_->looksUnchanged(loop, state_->ids.globalState(*function)))
        state_->recordPending();
    else
        checkFunctions(function, Scope::IdleUnit);
}

void Recorder::recordKnownChanges() {
    state_->recordPending();
}

void Recorder::locateRemark(Remark &remark, const llvm::DiagnosticInfoOptimizationBase &source) {
    state_->remarkLocator.locate(remark, source);
}

void Recorder::transferId(const llvm::Value &successor, const llvm::Value &old) {
    state_->ids.reassign(&successor, state_->ids.local(&old));
}

ValueId Recorder::idOf(const llvm::GlobalValue &global) {
    return state_->ids.globalState(global).version.id;
}

std::vector<ValueId> Recorder::releaseToCodegen(const llvm::Function &function) {
    checkFunctions({&function});
    state_->inCodegen.insert(&state_->ids.globalState(function));
    std::vector<ValueId> blocks;
    for (const llvm::BasicBlock &block : function)
        blocks.push_back(state_->ids.local(&block));
    return blocks;
}

AnnotationId Recorder::idOfMetadata(const llvm::MDNode &node) {
    const AnnotationId id = state_->ids.annotation(OperandRef::of(&node));
    state_->ids.defineAnnotations();
    return id;
}

ValueId Recorder::idOfLocal(const llvm::Value &local) const {
    return state_->ids.knownId(&local);
}

ValueId Recorder::idOfPreamble() const {
    return state_->idOfPreamble();
}

} // namespace irscope
