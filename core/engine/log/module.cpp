#include "engine/log/module.h"

#include "model/hash.h"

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

Module::Module(Tables &tables, Annotations &annotations, Journal &journal)
    : tables_(tables), annotations_(annotations), journal_(journal),
      argumentPromotion_(tables.intern("argpromotion")) {
    Member &preamble = members_.emplace_back(Member{Part({}, Kind::Preamble, tables)});
    byId_[preamble.part.id()] = &preamble;
}

Module::Member &Module::member(const std::string &name, bool isNamed, Kind kind) {
    const auto make = [&](const std::string &own) {
        Member &made = members_.emplace_back(Member{Part(isNamed ? own : "", kind, tables_), own});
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

ValueId Module::global(StringRef printed) {
    return printed.empty() ? ValueId::None
                           : member(unquoted(printed), !numberOf(printed), Kind::Global).part.id();
}

ValueId Module::function(const std::string &name, bool isNamed) {
    return member(name, isNamed, Kind::Declaration).part.id();
}

bool Module::mayHaveFunction(const std::string &name) const {
    const Member *known = byName_.lookup(name);
    return name_.empty() || (known && (!known->isDumped || known->part.version().kind == Kind::Function));
}

ValueId Module::ownerOf(const Dump &blocks, ValueId likely, bool isSure) {
    const auto isFinished = [&](const Member &member) {
        return member.lastRegion == std::pair(blocks.banner.kind, blocks.banner.pass);
    };
    const Member *best = byId_.lookup(likely);
    if (best && isFinished(*best))
        best = nullptr;
    if (best && isSure)
        return likely;
    const Draft draft = draftOfLoop(blocks.code, {}, tables_, [&](StringRef name) { return global(name); });
    std::size_t most = best ? best->part.linesSharedWith(draft.body) : 0;
    if (most > 0)
        return likely;
    for (const Member &other : members_)
        if (const std::size_t shared =
                other.isAlive && !isFinished(other) ? other.part.linesSharedWith(draft.body) : 0;
            shared > most) {
            most = shared;
            best = &other;
        }
    for (int count = 1; !best || isFinished(*best); ++count)
        best = byId_[function(count == 1 ? "[unknown]" : "[unknown " + std::to_string(count) + ']')];
    return best->part.id();
}

void Module::cover(StepIndex step) {
    const StepStart &start = journal_[step].start;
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

void Module::loseTrack(StepIndex step) {
    lastChange_ = step;
    for (const ValueId id : journal_[step].start.functions) {
        byId_[id]->owed = step;
        byId_[id]->part.loseTrack();
    }
}

/// Promoting arguments changes calls that are in no dump of the pass.
void Module::expectChangesInCallers(const Member &callee, StepIndex step) {
    for (Member &caller : members_)
        if (caller.changed != step && std::ranges::binary_search(caller.part.mentions(), callee.part.id()))
            caller.owed = step;
}

void Module::note(StepIndex step, const std::string &text) {
    if (std::string &output = journal_[step].output; output.find(text) == std::string::npos)
        output += text + '\n';
}

StepIndex Module::stepForTheUnlogged(const char *pass) {
    if (!unlogged_)
        unlogged_ = journal_.begin(
            {.pass = tables_.intern(pass), .unit = tables_.intern("[module]"), .gate = Gate::Logged});
    return *unlogged_;
}

/// The pass that ran just before the dump, as far as this member is concerned.
Module::When Module::suspect(const Member &member) {
    if (occasion_.after)
        return occasion_.after;
    const auto awaitsDump = [&](When step) {
        return journal_.isUnsettled(step) && journal_[*step].awaitsDump;
    };
    const StepIndex latest = journal_.latest();
    const When step =
        journal_.isUnsettled(previous(latest)) ? std::max(member.covered, lastOnModule_) : latest;
    return awaitsDump(step) ? step : std::nullopt;
}

StepIndex Module::blame(Member &member, const Reading &reading, Doubt doubt) {
    const auto isOpen = [&](When step) { return journal_.isUnsettled(step); };
    if (!member.isDumped && name_.empty())
        return StepIndex::Input;
    if (!member.isDumped && member.isAlive && isOpen(member.changed) && doubt != Doubt::Dead)
        return *member.changed;
    const When suspected = suspect(member);
    const bool isInUnit = suspected && (suspected == member.covered || suspected == lastOnModule_);
    const bool isPromised = occasion_.promisesChange && suspected && suspected == member.covered;
    if (isOpen(member.owed) && member.owed != suspected) {
        const bool showsAll =
            suspected && journal_[*suspected].start.level != Level::Loop && !isReadingBlocks_;
        if (!suspected || !(reading.isRecent || isPromised)) {
            if (isInUnit && showsAll)
                note(*member.owed, shownLater);
            return *member.owed;
        }
        if (showsAll)
            note(*suspected, mayIncludeEarlier);
    }
    if (doubt == Doubt::Dead && isOpen(member.lostUser))
        return *member.lostUser;
    if (isInUnit && doubt != Doubt::SideEffect)
        return *suspected;
    if (isOpen(member.covered) && journal_[*member.covered].start.level == Level::Loop)
        return *member.covered;
    if (member.part.version().kind != Kind::Function)
        for (const When step : {member.userChanged, lastChange_})
            if (isOpen(step))
                return *step;
    return suspected ? *suspected : stepForTheUnlogged("[not logged]");
}

/// Gives the step that the version is on, which is never before the step of the member's last version.
StepIndex Module::addVersion(Member &member, StepIndex step, const Version &version) {
    step = std::max(step, member.changed.value_or(step));
    journal_[step].changes.emplace_back(version);
    member.changed = step;
    if (!std::exchange(member.isAlive, true))
        member.created = step;
    return step;
}

/// A trace keeps only the last change of each step. So a member must outlive the step that created it, or it
/// would have no version, and no name in the code that uses it.
void Module::addRemoval(Member &member, StepIndex step) {
    step = std::max(step, member.changed.value_or(step));
    if (step == member.created) {
        if (step == unlogged_)
            unlogged_.reset();
        step = step < journal_.latest() ? journal_.latest() : stepForTheUnlogged("[not logged]");
    }
    journal_[step].changes.emplace_back(record::Removed{member.part.id()});
    member.isAlive = false;
    member.changed = step;
}

/// Puts a version that a dump has just revealed on an earlier step. What else the dump shows is left in
/// `reading` for the pass that it follows.
void Module::addLateVersion(Member &member, StepIndex step, const Version &version, Reading &reading) {
    addVersion(member, step, version);
    member.isDumped = true;
    reading.differs = version != member.part.version();
}

/// After a pass on the module LLVM dumps only IR, so the machine code that the pass changed shows in the next
/// dump of each function.
void Module::blameModulePass(Member &member, StringRef text, Reading &reading) {
    const bool isOutlined = !member.isDumped || member.created == outliner_;
    const bool hasLocations = text.contains(" debug-location !");
    const bool hadLocations = std::exchange(member.hasMachineLocations, hasLocations);
    member.callsOutlined = text.contains(outlinedPrefix);
    if (!reading.differs)
        return;
    const bool isNextDump = journal_.isUnsettled(lastOnModule_) && member.owed == lastOnModule_;
    if (isNextDump && !occasion_.after) {
        // The dump is from before the next pass, so it shows exactly what the pass on the module left.
        addLateVersion(member, *lastOnModule_, member.part.version(), reading);
    } else if (journal_.isUnsettled(outliner_) && member.changed <= outliner_ &&
               (reading.outlined || (isOutlined && StringRef(member.name).starts_with(outlinedPrefix)))) {
        addLateVersion(member, *outliner_, reading.outlined.value_or(member.part.version()), reading);
        note(*outliner_, shownLater);
    } else if (isNextDump && hasLocations != hadLocations) {
        // mir-debugify adds locations, and mir-strip-debug removes them.
        addLateVersion(member, *lastOnModule_, member.part.version(), reading);
        note(*lastOnModule_, shownLater);
    }
    if (isNextDump)
        member.owed.reset();
}

void Module::expectOutliner(const Dump &dump) {
    const auto isFirstToShow = [&](const Dump::Piece &piece) {
        const Member *known = byName_.lookup(piece.name);
        return piece.language == Language::Machine && known &&
               known->part.version().language == Language::Machine && !known->callsOutlined &&
               dump.textOf(piece).contains(outlinedPrefix);
    };
    if (journal_.isUnsettled(outliner_) || dump.form != Dump::Form::Parts ||
        llvm::none_of(dump.pieces, isFirstToShow))
        return;
    unlogged_.reset();
    outliner_ = stepForTheUnlogged("[not logged]");
    note(*outliner_, "The machine outliner has run, and the log has no dump for it.");
}

void Module::record(Member &member, StepIndex step, const std::vector<ValueId> &formerMentions) {
    step = addVersion(member, step, member.part.version());
    member.isDumped = true;
    if (step != StepIndex::Input) {
        lastChange_ = std::max(lastChange_, When(step));
        if (journal_[step].start.pass == argumentPromotion_ && member.covered == step)
            expectChangesInCallers(member, step);
        const std::vector<ValueId> &mentions = member.part.mentions();
        for (const ValueId id : mentions) {
            byId_[id]->userChanged = step;
            if (!std::ranges::binary_search(formerMentions, id))
                byId_[id]->gainedUser = step;
        }
        for (const ValueId id : formerMentions)
            if (journal_[step].start.level == Level::Scc && !std::ranges::binary_search(mentions, id))
                byId_[id]->lostUser = step;
    }
    introduce(step);
}

/// What is named needs a version to have a name. It has no text until a dump shows it.
void Module::introduce(StepIndex step) {
    step = name_.empty() ? StepIndex::Input : step;
    for (Member *member : std::exchange(newcomers_, {}))
        if (!member->isAlive && member->seenIn == 0)
            addVersion(*member, step, member->part.version());
}

void Module::finish() {
    if (name_.empty())
        introduce(StepIndex::Input);
}

void Module::remove(Member &member, StepIndex step) {
    addRemoval(member, step);
    // Whatever takes its name later is something else.
    if (byName_.lookup(member.name) == &member)
        byName_.erase(member.name);
}

void Module::remove(ValueId function, StepIndex step) {
    if (byId_[function]->isAlive)
        remove(*byId_[function], step);
}

void Module::update(Member &member, StringRef text, const Dump::Piece &piece) {
    const bool isNextModule = unlogged_ && unlogged_ == occasion_.after;
    // The IR that machine code was made from lingers in the module.
    const Version &version = member.part.version();
    if (version.language == Language::Machine && piece.language == Language::Llvm && !isNextModule) {
        if (occasion_.after && occasion_.after == lastOnModule_) {
            member.owed = lastOnModule_;
            awaitsMachineCode_ = true;
        }
        // The outliner is not counted, because its calls show what it changed.
        if (const When step = suspect(member);
            step && step != outliner_ && (!occasion_.after || step == lastOnModule_))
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
    Workshop workshop{tables_, annotations_, globals};
    Reading reading = member.part.read(text, piece.kind, piece.language, workshop);
    member.lastRegion.reset();
    if (reading.reordered && reading.differs && journal_.isUnsettled(member.changed))
        addLateVersion(member, *member.changed, *reading.reordered, reading);
    if (piece.language == Language::Machine)
        blameModulePass(member, text, reading);
    if (reading.differs || (!member.isAlive && !member.isGutted)) {
        const std::uint64_t essence = essenceOf(text, piece.kind);
        const bool isSameInEssence = std::exchange(member.essence, essence) == essence;
        const bool isSideEffect = piece.kind == Kind::Declaration
                                      ? !member.isDumped || (formerKind == Kind::Declaration &&
                                                             journal_.isUnsettled(member.gainedUser))
                                      : piece.kind != Kind::Function && isSameInEssence;
        // The inliner leaves an `unreachable` in what it will delete.
        const bool isGutted = version.size == 1 && text.ends_with("  unreachable\n}\n");
        const When suspected = suspect(member);
        reading.isRecent |= suspected && journal_[*suspected].start.level == Level::Scc &&
                            formerMentions != member.part.mentions();
        if (!member.isDumped && name_.empty() && occasion_.after && piece.kind == Kind::Function)
            note(*occasion_.after, firstSight);
        const Doubt doubt = isGutted && member.isDumped ? Doubt::Dead
                            : isSideEffect              ? Doubt::SideEffect
                                                        : Doubt::None;
        const StepIndex step = blame(member, reading, doubt);
        record(member, step, formerMentions);
        member.isGutted = doubt == Doubt::Dead && journal_[step].start.level == Level::Scc;
        // It goes on the step that made it dead. A function in the step's own unit may only have become
        // unreachable, which the next dump of the module will show.
        if (member.isGutted && (step != suspected || step != member.covered || occasion_.promisesChange) &&
            member.created != member.changed)
            addRemoval(member, *member.changed);
    }
    if (isAmbiguous && member.changed != formerChange)
        note(*member.changed, mayIncludeNeighbours);
    member.owed.reset();
}

void Module::readBlocks(const Dump &dump, ValueId function, Occasion occasion) {
    occasion_ = occasion;
    isReadingBlocks_ = true;
    unlogged_.reset();
    annotations_.setDefinitions({});
    Member &member = *byId_[function];
    if (member.part.version().language != Language::Llvm)
        return;
    const std::vector<ValueId> formerMentions = member.part.mentions();
    const auto globals = [&](StringRef name) { return global(name); };
    Workshop workshop{tables_, annotations_, globals};
    const bool hadLooseEnds = member.part.hasLooseEnds();
    const bool isRegion = dump.form == Dump::Form::Region;
    const Reading reading = member.part.readBlocks(dump.code, isRegion, occasion.continuesLoop, workshop);
    if (reading.differs) {
        if (!member.isDumped && occasion.after)
            note(*occasion.after, firstSight);
        record(member, blame(member, reading, Doubt::None), formerMentions);
        member.owed = member.changed;
        if (member.part.hasLooseEnds() && !hadLooseEnds && member.changed != StepIndex::Input)
            note(*member.changed, std::string("The dump shows only the ") + (isRegion ? "region" : "loop") +
                                      ". The rest of the function may be out of date.");
    } else if (reading.isRenumbered && !journal_.isUnsettled(member.owed)) {
        member.owed = suspect(member);
    }
    member.lastRegion.reset();
    if (reading.isTopLevel) {
        member.owed.reset();
        member.lastRegion = {dump.banner.kind, dump.banner.pass};
    }
}

void Module::readPreamble(const Dump &dump) {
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
    const bool isSameInEssence = std::exchange(preamble.essence, essence.value()) == essence.value();
    const auto globals = [](StringRef) { return ValueId::None; };
    Workshop workshop{tables_, annotations_, globals};
    if (preamble.part.read(text, Kind::Preamble, Language::Llvm, workshop).differs || !preamble.isAlive)
        record(preamble, blame(preamble, {}, isSameInEssence ? Doubt::SideEffect : Doubt::None), {});
}

/// Unnamed globals keep their ids when one before them goes and their numbers shift.
void Module::renumber(const Dump &dump) {
    std::vector<const Dump::Piece *> pieces;
    for (const Dump::Piece &piece : dump.pieces)
        if (!piece.isNamed)
            pieces.push_back(&piece);
    if (pieces.size() == byNumber_.size())
        return;
    llvm::DenseMap<std::uint64_t, std::vector<Member *>> byEssence;
    for (Member *member : llvm::reverse(byNumber_))
        if (member->isDumped)
            byEssence[member->essence >> 1].push_back(member);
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
            heir = &members_.emplace_back(Member{Part({}, pieces[index]->kind, tables_)});
            byId_[heir->part.id()] = newcomers_.emplace_back(heir);
        }
        heir->name = std::to_string(index);
    }
    byNumber_ = std::move(heirs);
    for (Member &member : members_)
        member.part.forgetText();
}

void Module::removeAbsent(const Dump &dump) {
    for (Member &member : llvm::drop_begin(members_)) {
        if (!member.isAlive || member.seenIn == dump.line)
            continue;
        if (member.isGutted && !journal_.isUnsettled(previous(journal_.latest()))) {
            remove(member, occasion_.after ? previous(*occasion_.after) : journal_.latest());
            continue;
        }
        const bool isDead = (!member.isDumped || member.part.version().kind == Kind::Function) &&
                            journal_.isUnsettled(member.lostUser);
        member.isDumped = true;
        member.owed.reset();
        remove(member, blame(member, {}, isDead ? Doubt::Dead : Doubt::None));
    }
}

void Module::changeTo(const Dump &dump) {
    if (dump.form != Dump::Form::Module || name_.empty() || name_ == dump.moduleName)
        return;
    unlogged_.reset();
    journal_.settle();
    const StepIndex step = stepForTheUnlogged("[next module]");
    note(step, "The log goes on with " + dump.moduleName + '.');
    cover(step);
    typePlaces_.clear();
    types_.clear();
    typesText_ = 0;
    read(dump, {step});
}

void Module::read(const Dump &dump, Occasion occasion) {
    occasion_ = occasion;
    isReadingBlocks_ = awaitsMachineCode_ = false;
    if (unlogged_ != occasion.after)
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
        journal_[name_.empty() ? StepIndex::Input : journal_.latest()].order = order_ = std::move(order);
    name_ = dump.moduleName;
    if (awaitsMachineCode_)
        journal_.settleBefore(*lastOnModule_);
    else
        journal_.settle();
}

} // namespace irscope::log
