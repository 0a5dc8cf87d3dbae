#include "worker/log/logged_module.h"

#include "base/hash.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscope::log {
namespace {

using Kind = Version::Kind;
using llvm::StringRef;

/// Limits gaps in the numbers of unnamed globals. A trace counts them, so all lower numbers are created too.
constexpr std::uint32_t maxNumberGap = 100'000;

constexpr const char *noEarlierDump =
    "The log has no dump from before this pass, so what it changed is not known.";

constexpr const char *shownLater = "This includes changes that the log first shows after a later pass.";
constexpr const char *mayIncludeEarlier = "This may include what earlier passes changed outside their dumps.";
constexpr const char *mayIncludeNeighbours =
    "This may include changes of the passes just before or after it: "
    "the dumps of a pass on the module have no machine code.";

std::uint64_t contentHashOf(StringRef text, Kind kind) {
    text = text.substr(firstGlobalIn(text).end() - text.begin()).split('\n').first;
    if (kind == Kind::Global)
        text = text.rsplit(", align ").first;
    Hash hash;
    // The numbers of blocks shift with every change to their function.
    while (text.contains("blockaddress(")) {
        const auto [before, after] = text.split("blockaddress(");
        hash.add(std::string_view(before));
        text = after.split(')').second;
    }
    const StringRef rest =
        forEachTag(text, [&](StringRef before, Tag) { hash.add(std::string_view(before)); });
    return hash.add(std::string_view(rest)).value();
}

} // namespace

LoggedModule::LoggedModule(Tables &tables, Annotations &annotations, PendingSteps &pendingSteps)
    : tables_(tables), annotations_(annotations), pendingSteps_(pendingSteps),
      argumentPromotion_(tables.intern("argpromotion")) {
    Member &preamble = members_.emplace_back(Member{LoggedGlobal({}, Kind::Preamble, tables)});
    byId_[preamble.global.id()] = &preamble;
}

LoggedModule::Member *LoggedModule::addMember(const std::string &name, bool isNamed, Kind kind) {
    Member &made = members_.emplace_back(Member{LoggedGlobal(isNamed ? name : "", kind, tables_), name});
    return byId_[made.global.id()] = unversioned_.emplace_back(&made);
}

LoggedModule::Member &LoggedModule::member(const std::string &name, bool isNamed, Kind kind) {
    const std::optional<std::uint32_t> index = isNamed ? std::nullopt : numberOf(name);
    if (!index || *index > byNumber_.size() + maxNumberGap) {
        Member *&known = byName_[name];
        return *(known = known ? known : addMember(name, true, kind));
    }
    while (byNumber_.size() <= *index)
        byNumber_.push_back(addMember(std::to_string(byNumber_.size()), false, kind));
    return *byNumber_[*index];
}

ValueId LoggedModule::globalId(StringRef printed) {
    return printed.empty() ? ValueId::None
                           : member(unquoted(printed), !numberOf(printed), Kind::Global).global.id();
}

ValueId LoggedModule::function(const std::string &name, bool isNamed) {
    return member(name, isNamed, Kind::Declaration).global.id();
}

bool LoggedModule::mayHaveFunction(const std::string &name) const {
    const Member *known = byName_.lookup(name);
    return name_.empty() || (known && (!known->isDumped || known->global.version().kind == Kind::Function));
}

ValueId LoggedModule::ownerOf(const Dump &blocks, ValueId likely, bool isSure) {
    const auto isFinished = [&](const Member &member) {
        return member.lastRegion == std::pair(blocks.banner.kind, blocks.banner.pass);
    };
    const Member *best = byId_.lookup(likely);
    if (best && isFinished(*best))
        best = nullptr;
    if (best && isSure)
        return likely;
    const ParsedFunction parsed =
        parseLoop(blocks.code, {}, tables_, [&](StringRef name) { return globalId(name); });
    std::size_t most = best ? best->global.linesSharedWith(parsed.body) : 0;
    if (most > 0)
        return likely;
    for (const Member &other : members_)
        if (const std::size_t shared =
                other.isAlive && !isFinished(other) ? other.global.linesSharedWith(parsed.body) : 0;
            shared > most) {
            most = shared;
            best = &other;
        }
    for (int count = 1; !best || isFinished(*best); ++count)
        best = byId_[function(count == 1 ? "[unknown]" : "[unknown " + std::to_string(count) + ']')];
    return best->global.id();
}

void LoggedModule::stepStarted(StepIndex step) {
    const StepStart &start = pendingSteps_[step].start;
    if (start.level == Level::Module) {
        lastOnModule_ = step;
        // Old versions give only the description of a pass.
        if (start.pass == tables_.intern("machine-outliner") ||
            start.pass == tables_.intern("Machine Outliner"))
            outliner_ = step;
    }
    for (const ValueId id : start.functions)
        byId_[id]->covered = step;
}

void LoggedModule::markUnknownChange(StepIndex step) {
    lastChange_ = step;
    for (const ValueId id : pendingSteps_[step].start.functions) {
        byId_[id]->maybeChangedBy = step;
        byId_[id]->global.markUnknownChange();
    }
}

/// Marks the callers as possibly changed: argument promotion changes calls that its dump does not show.
void LoggedModule::expectChangesInCallers(const Member &callee, StepIndex step) {
    for (Member &caller : members_)
        if (caller.changed != step &&
            std::ranges::binary_search(caller.global.references(), callee.global.id()))
            caller.maybeChangedBy = step;
}

void LoggedModule::note(StepIndex step, const std::string &text) {
    if (std::string &output = pendingSteps_[step].output; output.find(text) == std::string::npos)
        output += text + '\n';
}

StepIndex LoggedModule::unloggedStep(const char *pass) {
    if (!unlogged_)
        unlogged_ = pendingSteps_.begin({.pass = tables_.intern(pass),
                                         .unit = tables_.intern("[module]"),
                                         .runReason = RunReason::Logged});
    return *unlogged_;
}

/// Returns the step that ran on this function or global just before the dump, if it is known.
LoggedModule::MaybeStep LoggedModule::precedingStep(const Member &member) {
    if (dumpContext_.after)
        return dumpContext_.after;
    const auto awaitsDump = [&](MaybeStep step) {
        return pendingSteps_.isUnsettled(step) && pendingSteps_[*step].awaitsDump;
    };
    const StepIndex latest = pendingSteps_.latest();
    const MaybeStep step =
        pendingSteps_.isUnsettled(previous(latest)) ? std::max(member.covered, lastOnModule_) : latest;
    return awaitsDump(step) ? step : std::nullopt;
}

StepIndex LoggedModule::attribute(Member &member, const DumpComparison &result, AttributionHint hint) {
    const auto isOpen = [&](MaybeStep step) { return pendingSteps_.isUnsettled(step); };
    if (!member.isDumped && name_.empty())
        return input_;
    if (!member.isDumped && member.isAlive && isOpen(member.changed) && hint != AttributionHint::Dead)
        return *member.changed;
    const MaybeStep preceding = precedingStep(member);
    const bool isInUnit = preceding && (preceding == member.covered || preceding == lastOnModule_);
    const bool isPromised = dumpContext_.promisesChange && preceding && preceding == member.covered;
    if (isOpen(member.maybeChangedBy) && member.maybeChangedBy != preceding) {
        const bool showsAll =
            preceding && pendingSteps_[*preceding].start.level != Level::Loop && !isReadingBlocks_;
        if (!preceding || !(result.isRecent || isPromised)) {
            if (isInUnit && showsAll)
                note(*member.maybeChangedBy, shownLater);
            return *member.maybeChangedBy;
        }
        if (showsAll)
            note(*preceding, mayIncludeEarlier);
    }
    if (hint == AttributionHint::Dead && isOpen(member.lostUser))
        return *member.lostUser;
    if (isInUnit && hint != AttributionHint::SideEffect)
        return *preceding;
    if (isOpen(member.covered) && pendingSteps_[*member.covered].start.level == Level::Loop)
        return *member.covered;
    if (member.global.version().kind != Kind::Function)
        for (const MaybeStep step : {member.userChanged, lastChange_})
            if (isOpen(step))
                return *step;
    return preceding ? *preceding : unloggedStep();
}

/// Adds a version and returns its step, which is never before the step of the previous version.
StepIndex LoggedModule::addVersion(Member &member, StepIndex step, const Version &version) {
    step = std::max(step, member.changed.value_or(step));
    pendingSteps_[step].changes.emplace_back(version);
    member.changed = step;
    if (!std::exchange(member.isAlive, true))
        member.created = step;
    return step;
}

/// Records a removal. A trace keeps only the last change of each step, so the removal must come after the
/// step that created the global. Otherwise it would have no version, and no name in the code that uses it.
void LoggedModule::addRemoval(Member &member, StepIndex step) {
    step = std::max(step, member.changed.value_or(step));
    if (step == member.created) {
        if (step == unlogged_)
            unlogged_.reset();
        step = step < pendingSteps_.latest() ? pendingSteps_.latest() : unloggedStep();
    }
    pendingSteps_[step].changes.emplace_back(record::Removed{member.global.id()});
    member.isAlive = false;
    member.changed = step;
}

/// Adds a version that a dump has just revealed to an earlier step. Any remaining difference is left in
/// `result`, for the pass that the dump follows.
void LoggedModule::addLateVersion(Member &member, StepIndex step, const Version &version,
                                  DumpComparison &result) {
    addVersion(member, step, version);
    member.isDumped = true;
    result.differs = version != member.global.version();
}

/// After a pass on the module LLVM dumps only IR, so the machine code that the pass changed shows in the next
/// dump of each function.
void LoggedModule::attributeToModulePass(Member &member, StringRef text, DumpComparison &result) {
    const bool isOutlined = !member.isDumped || member.created == outliner_;
    const bool hasLocations = text.contains(" debug-location !");
    const bool hadLocations = std::exchange(member.hasMachineLocations, hasLocations);
    member.callsOutlined = text.contains(outlinedPrefix);
    if (!result.differs)
        return;
    const bool isNextDump =
        pendingSteps_.isUnsettled(lastOnModule_) && member.maybeChangedBy == lastOnModule_;
    if (isNextDump && !dumpContext_.after) {
        // The dump is from before the next pass, so it shows exactly what the pass on the module left.
        addLateVersion(member, *lastOnModule_, member.global.version(), result);
    } else if (pendingSteps_.isUnsettled(outliner_) && member.changed <= outliner_ &&
               (result.outlined || (isOutlined && StringRef(member.name).starts_with(outlinedPrefix)))) {
        addLateVersion(member, *outliner_, result.outlined.value_or(member.global.version()), result);
        note(*outliner_, shownLater);
    } else if (isNextDump && hasLocations != hadLocations) {
        // mir-debugify adds locations, and mir-strip-debug removes them.
        addLateVersion(member, *lastOnModule_, member.global.version(), result);
        note(*lastOnModule_, shownLater);
    }
    if (isNextDump)
        member.maybeChangedBy.reset();
}

void LoggedModule::expectOutliner(const Dump &dump) {
    const auto isFirstToShow = [&](const Dump::Piece &piece) {
        const Member *known = byName_.lookup(piece.name);
        return piece.language == Language::Machine && known &&
               known->global.version().language == Language::Machine && !known->callsOutlined &&
               dump.textOf(piece).contains(outlinedPrefix);
    };
    if (pendingSteps_.isUnsettled(outliner_) || dump.form != Dump::Form::Functions ||
        llvm::none_of(dump.pieces, isFirstToShow))
        return;
    unlogged_.reset();
    outliner_ = unloggedStep();
    note(*outliner_, "The machine outliner has run, and the log has no dump for it.");
}

void LoggedModule::record(Member &member, StepIndex step, const std::vector<ValueId> &oldReferences) {
    step = addVersion(member, step, member.global.version());
    member.isDumped = true;
    if (step != input_) {
        lastChange_ = std::max(lastChange_, MaybeStep(step));
        if (pendingSteps_[step].start.pass == argumentPromotion_ && member.covered == step)
            expectChangesInCallers(member, step);
        const std::vector<ValueId> &references = member.global.references();
        for (const ValueId id : references) {
            byId_[id]->userChanged = step;
            if (!std::ranges::binary_search(oldReferences, id))
                byId_[id]->gainedUser = step;
        }
        for (const ValueId id : oldReferences)
            if (pendingSteps_[step].start.level == Level::Scc && !std::ranges::binary_search(references, id))
                byId_[id]->lostUser = step;
    }
    addEmptyVersions(step);
}

/// Adds an empty version for each newly referenced global, so that it has a name before a dump shows it.
void LoggedModule::addEmptyVersions(StepIndex step) {
    step = name_.empty() ? input_ : step;
    for (Member *member : std::exchange(unversioned_, {}))
        if (!member->isAlive && member->seenIn == 0)
            addVersion(*member, step, member->global.version());
}

void LoggedModule::finish() {
    if (name_.empty())
        addEmptyVersions(input_);
}

void LoggedModule::remove(Member &member, StepIndex step) {
    addRemoval(member, step);
    // A later global with the same name is a different global.
    if (byName_.lookup(member.name) == &member)
        byName_.erase(member.name);
}

void LoggedModule::remove(ValueId function, StepIndex step) {
    if (byId_[function]->isAlive)
        remove(*byId_[function], step);
}

void LoggedModule::update(Member &member, StringRef text, const Dump::Piece &piece) {
    const bool isNextModule = unlogged_ && unlogged_ == dumpContext_.after;
    // The IR that machine code was made from stays in the module.
    const Version &version = member.global.version();
    if (version.language == Language::Machine && piece.language == Language::Llvm && !isNextModule) {
        if (dumpContext_.after && dumpContext_.after == lastOnModule_) {
            member.maybeChangedBy = lastOnModule_;
            awaitsMachineCode_ = true;
        }
        // The outliner is not counted, because its calls show what it changed.
        if (const MaybeStep step = precedingStep(member);
            step && step != outliner_ && (!dumpContext_.after || step == lastOnModule_))
            ++member.undumpedPasses;
        return;
    }
    // Before instruction selection a machine function is empty.
    if (piece.language == Language::Machine && !text.contains("\nbb.")) {
        if (!member.changed) {
            member.seenIn = 0;
            unversioned_.push_back(&member);
        }
        return;
    }
    // If several passes have run since the last dump of the machine code, any of them may have changed it.
    const bool isAmbiguous = std::exchange(member.undumpedPasses, 0) + precedingStep(member).has_value() > 1;
    const MaybeStep formerChange = member.changed;
    const Kind formerKind = version.kind;
    const std::vector<ValueId> oldReferences = member.global.references();
    const auto globals = [&](StringRef name) { return globalId(name); };
    ParseContext context{tables_, annotations_, globals};
    DumpComparison result = member.global.read(text, piece.kind, piece.language, context);
    member.lastRegion.reset();
    if (result.reordered && result.differs && pendingSteps_.isUnsettled(member.changed))
        addLateVersion(member, *member.changed, *result.reordered, result);
    if (piece.language == Language::Machine)
        attributeToModulePass(member, text, result);
    if (result.differs || (!member.isAlive && !member.bodyDropped)) {
        const std::uint64_t content = contentHashOf(text, piece.kind);
        const bool isSameContent = std::exchange(member.contentHash, content) == content;
        const bool isSideEffect = piece.kind == Kind::Declaration
                                      ? !member.isDumped || (formerKind == Kind::Declaration &&
                                                             pendingSteps_.isUnsettled(member.gainedUser))
                                      : piece.kind != Kind::Function && isSameContent;
        // The inliner leaves only an `unreachable` in a function that it will delete.
        const bool isEmptied = version.size == 1 && text.ends_with("  unreachable\n}\n");
        const MaybeStep preceding = precedingStep(member);
        result.isRecent |= preceding && pendingSteps_[*preceding].start.level == Level::Scc &&
                           oldReferences != member.global.references();
        if (!member.isDumped && name_.empty() && dumpContext_.after && piece.kind == Kind::Function)
            note(*dumpContext_.after, noEarlierDump);
        const AttributionHint hint = isEmptied && member.isDumped ? AttributionHint::Dead
                                     : isSideEffect               ? AttributionHint::SideEffect
                                                                  : AttributionHint::None;
        const StepIndex step = attribute(member, result, hint);
        record(member, step, oldReferences);
        member.bodyDropped = hint == AttributionHint::Dead && pendingSteps_[step].start.level == Level::Scc;
        // The removal belongs to the step that made the function dead. A function in the step's own unit may
        // only have become unreachable, which the next dump of the module will show.
        if (member.bodyDropped &&
            (step != preceding || step != member.covered || dumpContext_.promisesChange) &&
            member.created != member.changed)
            addRemoval(member, *member.changed);
    }
    if (isAmbiguous && member.changed != formerChange)
        note(*member.changed, mayIncludeNeighbours);
    member.maybeChangedBy.reset();
}

void LoggedModule::readBlocks(const Dump &dump, ValueId function, DumpContext dumpContext) {
    dumpContext_ = dumpContext;
    isReadingBlocks_ = true;
    unlogged_.reset();
    annotations_.setDefinitions({});
    Member &member = *byId_[function];
    if (member.global.version().language != Language::Llvm)
        return;
    const std::vector<ValueId> oldReferences = member.global.references();
    const auto globals = [&](StringRef name) { return globalId(name); };
    ParseContext context{tables_, annotations_, globals};
    const bool hadUndefinedValues = member.global.hasUndefinedValues();
    const bool isRegion = dump.form == Dump::Form::Region;
    const DumpComparison result =
        member.global.readBlocks(dump.code, isRegion, dumpContext.continuesLoop, context);
    if (result.differs) {
        if (!member.isDumped && dumpContext.after)
            note(*dumpContext.after, noEarlierDump);
        record(member, attribute(member, result, AttributionHint::None), oldReferences);
        member.maybeChangedBy = member.changed;
        if (member.global.hasUndefinedValues() && !hadUndefinedValues && member.changed != input_)
            note(*member.changed, std::string("The dump shows only the ") + (isRegion ? "region" : "loop") +
                                      ". The rest of the function may be out of date.");
    } else if (result.isRenumbered && !pendingSteps_.isUnsettled(member.maybeChangedBy)) {
        member.maybeChangedBy = precedingStep(member);
    }
    member.lastRegion.reset();
    if (result.isTopLevel) {
        member.maybeChangedBy.reset();
        member.lastRegion = {dump.banner.kind, dump.banner.pass};
    }
}

void LoggedModule::readPreamble(const Dump &dump) {
    // A type is printed only while something uses it, and losing its last user is no change to the type.
    if (const std::uint64_t hash = hashOf(dump.types); std::exchange(typesHash_, hash) != hash)
        for (const StringRef line : llvm::split(StringRef(dump.types).rtrim(), '\n')) {
            const auto [entry, isNew] = typeIndices_.try_emplace(line.split(" = ").first, types_.size());
            (isNew ? types_.emplace_back() : types_[entry->second]) = line;
        }
    Member &preamble = members_.front();
    const std::string text = dump.settings + llvm::join(types_, "\n") + '\n' + dump.namedMetadata;
    Hash content = Hash().add(dump.settings);
    forEachTag(dump.namedMetadata, [&](StringRef before, Tag) { content.add(std::string_view(before)); });
    const bool isSameContent = std::exchange(preamble.contentHash, content.value()) == content.value();
    const auto globals = [](StringRef) { return ValueId::None; };
    ParseContext context{tables_, annotations_, globals};
    if (preamble.global.read(text, Kind::Preamble, Language::Llvm, context).differs || !preamble.isAlive)
        record(preamble,
               attribute(preamble, {}, isSameContent ? AttributionHint::SideEffect : AttributionHint::None),
               {});
}

/// Keeps the ids of unnamed globals stable when an earlier global is removed and their numbers shift.
void LoggedModule::renumber(const Dump &dump) {
    std::vector<const Dump::Piece *> pieces;
    for (const Dump::Piece &piece : dump.pieces)
        if (!piece.isNamed)
            pieces.push_back(&piece);
    if (pieces.size() == byNumber_.size())
        return;
    llvm::DenseMap<std::uint64_t, std::vector<Member *>> byContent;
    for (Member *member : llvm::reverse(byNumber_))
        if (member->isDumped)
            byContent[member->contentHash >> 1].push_back(member);
    std::vector<Member *> matches(pieces.size());
    llvm::DenseSet<Member *> placed;
    for (const auto [piece, match] : llvm::zip(pieces, matches))
        if (auto &alike = byContent[contentHashOf(dump.textOf(*piece), piece->kind) >> 1]; !alike.empty()) {
            placed.insert(match = alike.back());
            alike.pop_back();
        }
    for (const auto [index, match] : llvm::enumerate(matches)) {
        if (!match && index < byNumber_.size() && placed.insert(byNumber_[index]).second)
            match = byNumber_[index];
        if (!match)
            match = addMember({}, false, pieces[index]->kind);
        match->name = std::to_string(index);
    }
    byNumber_ = std::move(matches);
    for (Member &member : members_)
        member.global.forgetText();
}

void LoggedModule::removeAbsent(const Dump &dump) {
    for (Member &member : llvm::drop_begin(members_)) {
        if (!member.isAlive || member.seenIn == dump.line)
            continue;
        if (member.bodyDropped && !pendingSteps_.isUnsettled(previous(pendingSteps_.latest()))) {
            remove(member, dumpContext_.after ? previous(*dumpContext_.after) : pendingSteps_.latest());
            continue;
        }
        const bool isDead = (!member.isDumped || member.global.version().kind == Kind::Function) &&
                            pendingSteps_.isUnsettled(member.lostUser);
        member.isDumped = true;
        member.maybeChangedBy.reset();
        remove(member, attribute(member, {}, isDead ? AttributionHint::Dead : AttributionHint::None));
    }
}

void LoggedModule::switchModule(const Dump &dump) {
    if (dump.form != Dump::Form::Module || name_.empty() || name_ == dump.moduleName)
        return;
    unlogged_.reset();
    pendingSteps_.settle();
    const StepIndex step = unloggedStep("[next module]");
    note(step, "The log goes on with " + dump.moduleName + '.');
    stepStarted(step);
    typeIndices_.clear();
    types_.clear();
    typesHash_ = 0;
    read(dump, {step});
}

void LoggedModule::read(const Dump &dump, DumpContext dumpContext) {
    dumpContext_ = dumpContext;
    isReadingBlocks_ = awaitsMachineCode_ = false;
    if (unlogged_ != dumpContext.after)
        unlogged_.reset();
    annotations_.setDefinitions(dump.definitions);
    const bool isWhole = dump.form == Dump::Form::Module;
    if (isWhole)
        renumber(dump);
    std::vector<Member *> shown;
    shown.reserve(dump.pieces.size());
    for (const Dump::Piece &piece : dump.pieces) {
        shown.push_back(&member(piece.name, piece.isNamed, piece.kind));
        shown.back()->seenIn = dump.line;
    }
    if (isWhole)
        readPreamble(dump);
    for (const auto [piece, member] : llvm::zip(dump.pieces, shown))
        update(*member, dump.textOf(piece), piece);
    if (!isWhole)
        return;

    removeAbsent(dump);
    std::vector<ValueId> order{members_.front().global.id()};
    for (const Member *member : shown)
        order.push_back(member->global.id());
    if (order != order_)
        pendingSteps_[name_.empty() ? input_ : pendingSteps_.latest()].order = order_ = std::move(order);
    name_ = dump.moduleName;
    if (awaitsMachineCode_)
        pendingSteps_.settleBefore(*lastOnModule_);
    else
        pendingSteps_.settle();
}

} // namespace irscope::log
