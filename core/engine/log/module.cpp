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

ValueId Module::ownerOf(const Dump &loop, ValueId likely) {
    const Draft draft = draftOfLoop(loop.code, {}, tables_, [&](StringRef name) { return global(name); });
    const Member *best = byId_.lookup(likely);
    std::size_t most = best ? best->part.linesSharedWith(draft.body) : 0;
    if (most > 0)
        return likely;
    for (const Member &other : members_)
        if (const std::size_t shared = other.isAlive ? other.part.linesSharedWith(draft.body) : 0;
            shared > most) {
            most = shared;
            best = &other;
        }
    return best ? best->part.id() : function("[unknown]");
}

void Module::cover(StepIndex step) {
    const StepStart &start = journal_[step].start;
    if (start.level == Level::Module)
        lastOnModule_ = step;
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

StepIndex Module::blame(Member &member, Reading reading, Doubt doubt) {
    const auto isOpen = [&](When step) { return journal_.isUnsettled(step); };
    if (!member.isDumped && name_.empty())
        return StepIndex::Input;
    if (!member.isDumped && member.isAlive && isOpen(member.changed) && doubt != Doubt::Dead)
        return *member.changed;
    const When suspected = suspect(member);
    const bool isInUnit = suspected && (suspected == member.covered || suspected == lastOnModule_);
    const bool isPromised = occasion_.promisesChange && suspected && suspected == member.covered;
    if (isOpen(member.owed) && member.owed != suspected) {
        if (!suspected || !(reading.isRecent || isPromised)) {
            if (isInUnit && journal_[*suspected].start.level != Level::Loop)
                note(*member.owed, "This includes changes that the log first shows after a later pass.");
            return *member.owed;
        }
        if (journal_[*suspected].start.level != Level::Loop)
            note(*suspected, "This may include what earlier passes changed outside their dumps.");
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

void Module::record(Member &member, StepIndex step, const std::vector<ValueId> &formerMentions) {
    if (journal_.isUnsettled(member.changed))
        step = std::max(step, *member.changed);
    journal_[step].changes.emplace_back(member.part.version());
    member.changed = step;
    member.isAlive = member.isDumped = true;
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
        if (!member->isAlive && member->seenIn == 0) {
            journal_[step].changes.emplace_back(member->part.version());
            member->changed = step;
            member->isAlive = true;
        }
}

void Module::finish() {
    if (name_.empty())
        introduce(StepIndex::Input);
}

void Module::remove(Member &member, StepIndex step) {
    if (journal_.isUnsettled(member.changed))
        step = std::max(step, *member.changed);
    journal_[step].changes.emplace_back(record::Removed{member.part.id()});
    member.isAlive = false;
    member.changed = step;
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
    if (version.language == Language::Machine && piece.language == Language::Llvm && !isNextModule)
        return;
    // Before instruction selection a machine function is empty.
    if (piece.language == Language::Machine && !text.contains("\nbb."))
        return;
    const Kind formerKind = version.kind;
    const std::vector<ValueId> formerMentions = member.part.mentions();
    const auto globals = [&](StringRef name) { return global(name); };
    Workshop workshop{tables_, annotations_, globals};
    Reading reading = member.part.read(text, piece.kind, piece.language, workshop);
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
        // Unless the module is dumped after every pass, no dump will show when it goes.
        if (member.isGutted && (step != suspected || occasion_.promisesChange)) {
            journal_[*member.changed].changes.emplace_back(record::Removed{member.part.id()});
            member.isAlive = false;
        }
    }
    member.owed.reset();
}

void Module::readLoop(const Dump &dump, ValueId function, Occasion occasion) {
    occasion_ = occasion;
    unlogged_.reset();
    annotations_.setDefinitions({});
    Member &member = *byId_[function];
    if (member.part.version().language != Language::Llvm)
        return;
    const std::vector<ValueId> formerMentions = member.part.mentions();
    const auto globals = [&](StringRef name) { return global(name); };
    Workshop workshop{tables_, annotations_, globals};
    const bool hadLooseEnds = member.part.hasLooseEnds();
    const Reading reading = member.part.readLoop(dump.code, occasion.continuesLoop, workshop);
    if (reading.differs) {
        if (!member.isDumped && occasion.after)
            note(*occasion.after, firstSight);
        record(member, blame(member, reading, Doubt::None), formerMentions);
        member.owed = member.changed;
        if (member.part.hasLooseEnds() && !hadLooseEnds && member.changed != StepIndex::Input)
            note(*member.changed,
                 "The dump shows only the loop. The rest of the function may be out of date.");
    } else if (reading.isRenumbered && !journal_.isUnsettled(member.owed)) {
        member.owed = suspect(member);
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
            byId_[heir->part.id()] = heir;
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
        const bool wasDumped = std::exchange(member.isDumped, true);
        member.owed.reset();
        remove(member, blame(member, {}, isDead ? Doubt::Dead : wasDumped ? Doubt::None : Doubt::SideEffect));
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
    journal_.settle();
}

} // namespace irscope::log
