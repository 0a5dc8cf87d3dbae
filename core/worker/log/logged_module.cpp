#include "worker/log/logged_module.h"

#include "base/hash.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscope::log {
namespace {

using Kind = Version::Kind;
using llvm::StringRef;

/// A trace numbers unnamed globals by counting, so all below one that is named must be made too.
constexpr std::uint32_t mostUnseenNumbers = 100'000;

constexpr const char *firstSight =
    "The log has no dump from before this pass, so what it changed is not known.";

constexpr const char *shownLater = "This includes changes that the log first shows after a later pass.";
constexpr const char *mayIncludeEarlier = "This may include what earlier passes changed outside their dumps.";
constexpr const char *mayIncludeNeighbours =
    "This may include changes of the passes just before or after it: "
    "the dumps of a pass on the module have no machine code.";

std::uint64_t essenceOf(StringRef text, Kind kind) {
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
    byId_[preamble.part.id()] = &preamble;
}

LoggedModule::Member &LoggedModule::member(const std::string &name, bool isNamed, Kind kind) {
    const auto make = [&](const std::string &own) {
        Member &made = members_.emplace_back(Member{LoggedGlobal(isNamed ? own : "", kind, tables_), own});
        return byId_[made.part.id()] = newcomers_.emplace_back(&made);
    };
    const std::optional<std::uint32_t> index = isNamed ? std::nullopt : numberOf(name);
    if (!index || *index > byNumber_.size() + mostUnseenNumbers) {
        isNamed = true;
        Member *&known = byName_[name];
        return *(known = known ? known : make(name));
    }
    while (byNumber_.size() <= *index)
        byNumber_.push_back(make(std::to_string(byNumber_.size())));
    return *byNumber_[*index];
}

ValueId LoggedModule::global(StringRef printed) {
    return printed.empty() ? ValueId::None
                           : member(unquoted(printed), !numberOf(printed), Kind::Global).part.id();
}

ValueId LoggedModule::function(const std::string &name, bool isNamed) {
    return member(name, isNamed, Kind::Declaration).part.id();
}

bool LoggedModule::mayHaveFunction(const std::string &name) const {
    const Member *known = byName_.lookup(name);
    return name_.empty() || (known && (!known->isDumped || known->part.version().kind == Kind::Function));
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
        parseLoop(blocks.code, {}, tables_, [&](StringRef name) { return global(name); });
    std::size_t most = best ? best->part.linesSharedWith(parsed.body) : 0;
    if (most > 0)
        return likely;
    for (const Member &other : members_)
        if (const std::size_t shared =
                other.isAlive && !isFinished(other) ? other.part.linesSharedWith(parsed.body) : 0;
            shared > most) {
            most = shared;
            best = &other;
        }
    for (int count = 1; !best || isFinished(*best); ++count)
        best = byId_[function(count == 1 ? "[unknown]" : "[unknown " + std::to_string(count) + ']')];
    return best->part.id();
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

void LoggedModule::loseTrack(StepIndex step) {
    lastChange_ = step;
    for (const ValueId id : pendingSteps_[step].start.functions) {
        byId_[id]->maybeChangedBy = step;
        byId_[id]->part.loseTrack();
    }
}

/// Promoting arguments changes calls that are in no dump of the pass.
void LoggedModule::expectChangesInCallers(const Member &callee, StepIndex step) {
    for (Member &caller : members_)
        if (caller.changed != step && std::ranges::binary_search(caller.part.mentions(), callee.part.id()))
            caller.maybeChangedBy = step;
}

void LoggedModule::note(StepIndex step, const std::string &text) {
    if (std::string &output = pendingSteps_[step].output; output.find(text) == std::string::npos)
        output += text + '\n';
}

StepIndex LoggedModule::stepForTheUnlogged(const char *pass) {
    if (!unlogged_)
        unlogged_ = pendingSteps_.begin({.pass = tables_.intern(pass),
                                         .unit = tables_.intern("[module]"),
                                         .runReason = RunReason::Logged});
    return *unlogged_;
}

/// The pass that ran just before the dump, as far as this member is concerned.
LoggedModule::When LoggedModule::suspect(const Member &member) {
    if (dumpContext_.after)
        return dumpContext_.after;
    const auto awaitsDump = [&](When step) {
        return pendingSteps_.isUnsettled(step) && pendingSteps_[*step].awaitsDump;
    };
    const StepIndex latest = pendingSteps_.latest();
    const When step =
        pendingSteps_.isUnsettled(previous(latest)) ? std::max(member.covered, lastOnModule_) : latest;
    return awaitsDump(step) ? step : std::nullopt;
}

StepIndex LoggedModule::blame(Member &member, const DumpComparison &reading, AttributionHint hint) {
    const auto isOpen = [&](When step) { return pendingSteps_.isUnsettled(step); };
    if (!member.isDumped && name_.empty())
        return StepIndex::Input;
    if (!member.isDumped && member.isAlive && isOpen(member.changed) && hint != AttributionHint::Dead)
        return *member.changed;
    const When suspected = suspect(member);
    const bool isInUnit = suspected && (suspected == member.covered || suspected == lastOnModule_);
    const bool isPromised = dumpContext_.promisesChange && suspected && suspected == member.covered;
    if (isOpen(member.maybeChangedBy) && member.maybeChangedBy != suspected) {
        const bool showsAll =
            suspected && pendingSteps_[*suspected].start.level != Level::Loop && !isReadingBlocks_;
        if (!suspected || !(reading.isRecent || isPromised)) {
            if (isInUnit && showsAll)
                note(*member.maybeChangedBy, shownLater);
            return *member.maybeChangedBy;
        }
        if (showsAll)
            note(*suspected, mayIncludeEarlier);
    }
    if (hint == AttributionHint::Dead && isOpen(member.lostUser))
        return *member.lostUser;
    if (isInUnit && hint != AttributionHint::SideEffect)
        return *suspected;
    if (isOpen(member.covered) && pendingSteps_[*member.covered].start.level == Level::Loop)
        return *member.covered;
    if (member.part.version().kind != Kind::Function)
        for (const When step : {member.userChanged, lastChange_})
            if (isOpen(step))
                return *step;
    return suspected ? *suspected : stepForTheUnlogged("[not logged]");
}

/// Gives the step that the version is on, which is never before the step of the member's last version.
StepIndex LoggedModule::addVersion(Member &member, StepIndex step, const Version &version) {
    step = std::max(step, member.changed.value_or(step));
    pendingSteps_[step].changes.emplace_back(version);
    member.changed = step;
    if (!std::exchange(member.isAlive, true))
        member.created = step;
    return step;
}

/// A trace keeps only the last change of each step. So a member must outlive the step that created it, or it
/// would have no version, and no name in the code that uses it.
void LoggedModule::addRemoval(Member &member, StepIndex step) {
    step = std::max(step, member.changed.value_or(step));
    if (step == member.created) {
        if (step == unlogged_)
            unlogged_.reset();
        step = step < pendingSteps_.latest() ? pendingSteps_.latest() : stepForTheUnlogged("[not logged]");
    }
    pendingSteps_[step].changes.emplace_back(record::Removed{member.part.id()});
    member.isAlive = false;
    member.changed = step;
}

/// Puts a version that a dump has just revealed on an earlier step. What else the dump shows is left in
/// `reading` for the pass that it follows.
void LoggedModule::addLateVersion(Member &member, StepIndex step, const Version &version,
                                  DumpComparison &reading) {
    addVersion(member, step, version);
    member.isDumped = true;
    reading.differs = version != member.part.version();
}

/// After a pass on the module LLVM dumps only IR, so the machine code that the pass changed shows in the next
/// dump of each function.
void LoggedModule::blameModulePass(Member &member, StringRef text, DumpComparison &reading) {
    const bool isOutlined = !member.isDumped || member.created == outliner_;
    const bool hasLocations = text.contains(" debug-location !");
    const bool hadLocations = std::exchange(member.hasMachineLocations, hasLocations);
    member.callsOutlined = text.contains(outlinedPrefix);
    if (!reading.differs)
        return;
    const bool isNextDump =
        pendingSteps_.isUnsettled(lastOnModule_) && member.maybeChangedBy == lastOnModule_;
    if (isNextDump && !dumpContext_.after) {
        // The dump is from before the next pass, so it shows exactly what the pass on the module left.
        addLateVersion(member, *lastOnModule_, member.part.version(), reading);
    } else if (pendingSteps_.isUnsettled(outliner_) && member.changed <= outliner_ &&
               (reading.outlined || (isOutlined && StringRef(member.name).starts_with(outlinedPrefix)))) {
        addLateVersion(member, *outliner_, reading.outlined.value_or(member.part.version()), reading);
        note(*outliner_, shownLater);
    } else if (isNextDump && hasLocations != hadLocations) {
        // mir-debugify adds locations, and mir-strip-debug removes them.
        addLateVersion(member, *lastOnModule_, member.part.version(), reading);
        note(*lastOnModule_, shownLater);
    }
    if (isNextDump)
        member.maybeChangedBy.reset();
}

void LoggedModule::expectOutliner(const Dump &dump) {
    const auto isFirstToShow = [&](const Dump::Piece &piece) {
        const Member *known = byName_.lookup(piece.name);
        return piece.language == Language::Machine && known &&
               known->part.version().language == Language::Machine && !known->callsOutlined &&
               dump.textOf(piece).contains(outlinedPrefix);
    };
    if (pendingSteps_.isUnsettled(outliner_) || dump.form != Dump::Form::Parts ||
        llvm::none_of(dump.pieces, isFirstToShow))
        return;
    unlogged_.reset();
    outliner_ = stepForTheUnlogged("[not logged]");
    note(*outliner_, "The machine outliner has run, and the log has no dump for it.");
}

void LoggedModule::record(Member &member, StepIndex step, const std::vector<ValueId> &formerMentions) {
    step = addVersion(member, step, member.part.version());
    member.isDumped = true;
    if (step != StepIndex::Input) {
        lastChange_ = std::max(lastChange_, When(step));
        if (pendingSteps_[step].start.pass == argumentPromotion_ && member.covered == step)
            expectChangesInCallers(member, step);
        const std::vector<ValueId> &mentions = member.part.mentions();
        for (const ValueId id : mentions) {
            byId_[id]->userChanged = step;
            if (!std::ranges::binary_search(formerMentions, id))
                byId_[id]->gainedUser = step;
        }
        for (const ValueId id : formerMentions)
            if (pendingSteps_[step].start.level == Level::Scc && !std::ranges::binary_search(mentions, id))
                byId_[id]->lostUser = step;
    }
    introduce(step);
}

/// What is named needs a version to have a name. It has no text until a dump shows it.
void LoggedModule::introduce(StepIndex step) {
    step = name_.empty() ? StepIndex::Input : step;
    for (Member *member : std::exchange(newcomers_, {}))
        if (!member->isAlive && member->seenIn == 0)
            addVersion(*member, step, member->part.version());
}

void LoggedModule::finish() {
    if (name_.empty())
        introduce(StepIndex::Input);
}

void LoggedModule::remove(Member &member, StepIndex step) {
    addRemoval(member, step);
    // Whatever takes its name later is something else.
    if (byName_.lookup(member.name) == &member)
        byName_.erase(member.name);
}

void LoggedModule::remove(ValueId function, StepIndex step) {
    if (byId_[function]->isAlive)
        remove(*byId_[function], step);
}

void LoggedModule::update(Member &member, StringRef text, const Dump::Piece &piece) {
    const bool isNextModule = unlogged_ && unlogged_ == dumpContext_.after;
    // The IR that machine code was made from lingers in the module.
    const Version &version = member.part.version();
    if (version.language == Language::Machine && piece.language == Language::Llvm && !isNextModule) {
        if (dumpContext_.after && dumpContext_.after == lastOnModule_) {
            member.maybeChangedBy = lastOnModule_;
            awaitsMachineCode_ = true;
        }
        // The outliner is not counted, because its calls show what it changed.
        if (const When step = suspect(member);
            step && step != outliner_ && (!dumpContext_.after || step == lastOnModule_))
            ++member.undumpedPasses;
        return;
    }
    // Before instruction selection a machine function is empty.
    if (piece.language == Language::Machine && !text.contains("\nbb.")) {
        if (!member.changed) {
            member.seenIn = 0;
            newcomers_.push_back(&member);
        }
        return;
    }
    // If several passes have run since the last dump of the machine code, any of them may have changed it.
    const bool isAmbiguous = std::exchange(member.undumpedPasses, 0) + suspect(member).has_value() > 1;
    const When formerChange = member.changed;
    const Kind formerKind = version.kind;
    const std::vector<ValueId> formerMentions = member.part.mentions();
    const auto globals = [&](StringRef name) { return global(name); };
    ParseContext context{tables_, annotations_, globals};
    DumpComparison reading = member.part.read(text, piece.kind, piece.language, context);
    member.lastRegion.reset();
    if (reading.reordered && reading.differs && pendingSteps_.isUnsettled(member.changed))
        addLateVersion(member, *member.changed, *reading.reordered, reading);
    if (piece.language == Language::Machine)
        blameModulePass(member, text, reading);
    if (reading.differs || (!member.isAlive && !member.bodyDropped)) {
        const std::uint64_t essence = essenceOf(text, piece.kind);
        const bool isSameInEssence = std::exchange(member.contentHash, essence) == essence;
        const bool isSideEffect = piece.kind == Kind::Declaration
                                      ? !member.isDumped || (formerKind == Kind::Declaration &&
                                                             pendingSteps_.isUnsettled(member.gainedUser))
                                      : piece.kind != Kind::Function && isSameInEssence;
        // The inliner leaves an `unreachable` in what it will delete.
        const bool isGutted = version.size == 1 && text.ends_with("  unreachable\n}\n");
        const When suspected = suspect(member);
        reading.isRecent |= suspected && pendingSteps_[*suspected].start.level == Level::Scc &&
                            formerMentions != member.part.mentions();
        if (!member.isDumped && name_.empty() && dumpContext_.after && piece.kind == Kind::Function)
            note(*dumpContext_.after, firstSight);
        const AttributionHint hint = isGutted && member.isDumped ? AttributionHint::Dead
                                     : isSideEffect              ? AttributionHint::SideEffect
                                                                 : AttributionHint::None;
        const StepIndex step = blame(member, reading, hint);
        record(member, step, formerMentions);
        member.bodyDropped = hint == AttributionHint::Dead && pendingSteps_[step].start.level == Level::Scc;
        // It goes on the step that made it dead. A function in the step's own unit may only have become
        // unreachable, which the next dump of the module will show.
        if (member.bodyDropped &&
            (step != suspected || step != member.covered || dumpContext_.promisesChange) &&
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
    if (member.part.version().language != Language::Llvm)
        return;
    const std::vector<ValueId> formerMentions = member.part.mentions();
    const auto globals = [&](StringRef name) { return global(name); };
    ParseContext context{tables_, annotations_, globals};
    const bool hadLooseEnds = member.part.hasLooseEnds();
    const bool isRegion = dump.form == Dump::Form::Region;
    const DumpComparison reading =
        member.part.readBlocks(dump.code, isRegion, dumpContext.continuesLoop, context);
    if (reading.differs) {
        if (!member.isDumped && dumpContext.after)
            note(*dumpContext.after, firstSight);
        record(member, blame(member, reading, AttributionHint::None), formerMentions);
        member.maybeChangedBy = member.changed;
        if (member.part.hasLooseEnds() && !hadLooseEnds && member.changed != StepIndex::Input)
            note(*member.changed, std::string("The dump shows only the ") + (isRegion ? "region" : "loop") +
                                      ". The rest of the function may be out of date.");
    } else if (reading.isRenumbered && !pendingSteps_.isUnsettled(member.maybeChangedBy)) {
        member.maybeChangedBy = suspect(member);
    }
    member.lastRegion.reset();
    if (reading.isTopLevel) {
        member.maybeChangedBy.reset();
        member.lastRegion = {dump.banner.kind, dump.banner.pass};
    }
}

void LoggedModule::readPreamble(const Dump &dump) {
    // A type is printed only while something uses it, and losing its last user is no change to the type.
    if (const std::uint64_t hash = hashOf(dump.types); std::exchange(typesText_, hash) != hash)
        for (const StringRef line : llvm::split(StringRef(dump.types).rtrim(), '\n')) {
            const auto [place, isNew] = typePlaces_.try_emplace(line.split(" = ").first, types_.size());
            (isNew ? types_.emplace_back() : types_[place->second]) = line;
        }
    Member &preamble = members_.front();
    const std::string text = dump.settings + llvm::join(types_, "\n") + '\n' + dump.namedMetadata;
    Hash essence = Hash().add(dump.settings);
    forEachTag(dump.namedMetadata, [&](StringRef before, Tag) { essence.add(std::string_view(before)); });
    const bool isSameInEssence = std::exchange(preamble.contentHash, essence.value()) == essence.value();
    const auto globals = [](StringRef) { return ValueId::None; };
    ParseContext context{tables_, annotations_, globals};
    if (preamble.part.read(text, Kind::Preamble, Language::Llvm, context).differs || !preamble.isAlive)
        record(preamble,
               blame(preamble, {}, isSameInEssence ? AttributionHint::SideEffect : AttributionHint::None),
               {});
}

/// Unnamed globals keep their ids when one before them goes and their numbers shift.
void LoggedModule::renumber(const Dump &dump) {
    std::vector<const Dump::Piece *> pieces;
    for (const Dump::Piece &piece : dump.pieces)
        if (!piece.isNamed)
            pieces.push_back(&piece);
    if (pieces.size() == byNumber_.size())
        return;
    llvm::DenseMap<std::uint64_t, std::vector<Member *>> byEssence;
    for (Member *member : llvm::reverse(byNumber_))
        if (member->isDumped)
            byEssence[member->contentHash >> 1].push_back(member);
    std::vector<Member *> heirs(pieces.size());
    llvm::DenseSet<Member *> placed;
    for (const auto [piece, heir] : llvm::zip(pieces, heirs))
        if (auto &alike = byEssence[essenceOf(dump.textOf(*piece), piece->kind) >> 1]; !alike.empty()) {
            placed.insert(heir = alike.back());
            alike.pop_back();
        }
    for (const auto [index, heir] : llvm::enumerate(heirs)) {
        if (!heir && index < byNumber_.size() && placed.insert(byNumber_[index]).second)
            heir = byNumber_[index];
        if (!heir) {
            heir = &members_.emplace_back(Member{LoggedGlobal({}, pieces[index]->kind, tables_)});
            byId_[heir->part.id()] = newcomers_.emplace_back(heir);
        }
        heir->name = std::to_string(index);
    }
    byNumber_ = std::move(heirs);
    for (Member &member : members_)
        member.part.forgetText();
}

void LoggedModule::removeAbsent(const Dump &dump) {
    for (Member &member : llvm::drop_begin(members_)) {
        if (!member.isAlive || member.seenIn == dump.line)
            continue;
        if (member.bodyDropped && !pendingSteps_.isUnsettled(previous(pendingSteps_.latest()))) {
            remove(member, dumpContext_.after ? previous(*dumpContext_.after) : pendingSteps_.latest());
            continue;
        }
        const bool isDead = (!member.isDumped || member.part.version().kind == Kind::Function) &&
                            pendingSteps_.isUnsettled(member.lostUser);
        member.isDumped = true;
        member.maybeChangedBy.reset();
        remove(member, blame(member, {}, isDead ? AttributionHint::Dead : AttributionHint::None));
    }
}

void LoggedModule::changeTo(const Dump &dump) {
    if (dump.form != Dump::Form::Module || name_.empty() || name_ == dump.moduleName)
        return;
    unlogged_.reset();
    pendingSteps_.settle();
    const StepIndex step = stepForTheUnlogged("[next module]");
    note(step, "The log goes on with " + dump.moduleName + '.');
    stepStarted(step);
    typePlaces_.clear();
    types_.clear();
    typesText_ = 0;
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
    std::vector<ValueId> order{members_.front().part.id()};
    for (const Member *member : shown)
        order.push_back(member->part.id());
    if (order != order_)
        pendingSteps_[name_.empty() ? StepIndex::Input : pendingSteps_.latest()].order = order_ =
            std::move(order);
    name_ = dump.moduleName;
    if (awaitsMachineCode_)
        pendingSteps_.settleBefore(*lastOnModule_);
    else
        pendingSteps_.settle();
}

} // namespace irscope::log
