#include "worker/log/mlir/module_recorder.h"

#include "worker/log/tokens.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;
using Form = OperationRecorder::Form;

std::vector<ValueId> unitsAround(const Unit &unit) {
    std::vector<ValueId> units;
    for (const Unit *around = &unit; around; around = around->parent)
        units.push_back(around->id());
    return units;
}

int depthOf(const Unit &unit) {
    const Unit *parent = unit.parent;
    return parent ? depthOf(*parent) + parent->own.isRecorded() : 0;
}

/// Returns what a banner or a dump can say to name a unit.
std::string labelOf(StringRef operation, StringRef symbol) {
    return symbol.empty() ? operation.str() : '@' + symbol.str();
}

void print(const Unit &unit, std::string &text) {
    unit.own.print(text);
    for (const std::unique_ptr<Unit> &member : unit.members)
        print(*member, text);
    if (unit.closing)
        unit.closing->print(text);
}

std::string codeOf(const Unit &unit) {
    std::string text;
    print(unit, text);
    return text;
}

llvm::DenseSet<std::uint64_t> rowHashesOf(StringRef text) {
    llvm::DenseSet<std::uint64_t> hashes;
    for (const StringRef row : llvm::split(text, '\n'))
        hashes.insert(hashOf(row.ltrim()) >> 1);
    return hashes;
}

void listMembers(const Unit &unit, std::vector<ValueId> &ids) {
    ids.push_back(unit.id());
    for (const std::unique_ptr<Unit> &member : unit.members)
        listMembers(*member, ids);
    if (unit.closing)
        ids.push_back(unit.closing->id());
}

} // namespace

std::string nameOf(const Unit &unit) {
    if (!unit.parent)
        return unit.isModule() || unit.symbol.empty() ? "[module]" : unit.symbol;
    StringRef key = unit.key;
    key.consume_front("builtin.");
    return (unit.parent->parent ? nameOf(*unit.parent) + "::" : "") + key.str();
}

bool Change::isOnlySpelling() const {
    const auto *version = std::get_if<Version>(&record);
    return version && version->spelling.isOnlyChange;
}

ModuleRecorder::ModuleRecorder(Tables &tables)
    : tables_(tables), root_(nullptr, tables.newId()), above_{tables.newId()}, below_{tables.newId()} {}

void ModuleRecorder::forEach(const Unit &unit, llvm::function_ref<void(const Unit &)> visit) {
    visit(unit);
    for (const std::unique_ptr<Unit> &member : unit.members)
        forEach(*member, visit);
}

void ModuleRecorder::index(Unit &unit) {
    bySymbol_[labelOf(unit.operation, unit.symbol)].push_back(&unit);
    byId_[unit.id()] = &unit;
    for (const std::unique_ptr<Unit> &member : unit.members)
        index(*member);
}

void ModuleRecorder::updateIndex() {
    if (!std::exchange(isIndexStale_, false))
        return;
    bySymbol_.clear();
    byId_.clear();
    index(root_);
}

Unit *ModuleRecorder::find(ValueId id) {
    updateIndex();
    return byId_.lookup(id);
}

std::vector<Unit *> ModuleRecorder::candidatesFor(const Dump &dump) {
    const bool namesUnit = !dump.operation.empty();
    if (!namesUnit && dump.scope == Dump::Scope::TopLevel)
        return {&root_};
    const Piece piece = namesUnit ? Piece{.name = dump.operation, .symbol = dump.symbol} : pieceOf(dump.code);
    updateIndex();
    std::vector<Unit *> units = bySymbol_.lookup(labelOf(piece.name, piece.symbol));
    // No pass can change the kind of the operation that it runs on, but one that was not dumped may have.
    const auto isOtherKind = [&](const Unit *unit) { return unit->operation != piece.name; };
    if (!llvm::all_of(units, isOtherKind))
        std::erase_if(units, isOtherKind);
    if (!namesUnit && dump.scope == Dump::Scope::Nested && units.size() > 1)
        std::erase(units, &root_);
    if (units.empty() && !namesUnit && dump.scope == Dump::Scope::Unknown && piece.name == "builtin.module" &&
        !isWhole())
        return {&root_};
    return units;
}

Unit *ModuleRecorder::likeliest(std::vector<Unit *> candidates, const Dump &dump) const {
    if (candidates.size() <= 1)
        return candidates.empty() ? nullptr : candidates.front();
    // Passes go through the module in order, so only those near the latest one are compared.
    constexpr std::ptrdiff_t most = 32;
    if (std::ssize(candidates) > most) {
        const auto latest = std::ranges::max_element(
            candidates, {}, [&](const Unit *unit) { return latestRuns_.lookup(unit->id()); });
        const std::ptrdiff_t first = latest - candidates.begin() + std::ssize(candidates) - most / 4;
        if (latestRuns_.contains((*latest)->id()))
            std::ranges::rotate(candidates, candidates.begin() + first % std::ssize(candidates));
        candidates.resize(most);
    }
    const bool showsUnit = dump.operation.empty();
    const auto dumped = rowHashesOf(showsUnit ? StringRef(dump.code) : "");
    const auto ranks = llvm::map_to_vector(candidates, [&](const Unit *unit) {
        const auto own = rowHashesOf(showsUnit ? codeOf(*unit) : "");
        const auto shared = llvm::count_if(own, [&](std::uint64_t row) { return dumped.contains(row); });
        return std::pair(double(shared) / double(own.size() + dumped.size()),
                         -runCounts_.lookup({unit->id(), tables_.intern(dump.pass)}));
    });
    return candidates[std::ranges::max_element(ranks) - ranks.begin()];
}

StepStart ModuleRecorder::stepOn(const Unit &unit, const std::string &pass, RunReason runReason) {
    StepStart start{
        .pass = tables_.intern(pass), .unit = tables_.intern(nameOf(unit)), .runReason = runReason};
    ++runCounts_[{unit.id(), start.pass}];
    latestRuns_[unit.id()] = ++runs_;
    if (!unit.isModule()) {
        start.level = Level::Function;
        start.functions = {unit.id()};
    }
    return start;
}

Unit &ModuleRecorder::add(const Dump &dump, Unit &module) {
    updateIndex();
    const Piece piece = pieceOf(dump.code);
    Unit &unit = *module.members.emplace_back(std::make_unique<Unit>(&module, tables_.newId()));
    unit.operation = piece.name;
    unit.symbol = piece.symbol;
    unit.key = !piece.symbol.empty() ? piece.symbol : piece.name.empty() ? "[unknown]" : piece.name.str();
    index(unit);
    isOrderStale_ = true;
    return unit;
}

void ModuleRecorder::record(Unit &unit, OperationRecorder &recorder, StringRef text, Form form, int depth,
                            bool isFirstSight) {
    isFirstSight &= !recorder.isRecorded();
    if (std::optional<Version> version = recorder.record(text, form, form == Form::Brace ? "" : nameOf(unit),
                                                         2 * std::size_t(depth), aliases_, tables_))
        changes_.push_back({std::move(*version), unitsAround(unit), isFirstSight});
}

void ModuleRecorder::remove(Unit &unit) {
    std::vector<ValueId> ids;
    listMembers(unit, ids);
    for (const ValueId id : ids)
        changes_.push_back({record::Removed{id}, unitsAround(unit)});
    isIndexStale_ = isOrderStale_ = true;
}

void ModuleRecorder::update(Unit &unit, const Piece &piece, int depth, bool isFirstSight) {
    if (unit.operation != piece.name || unit.symbol != piece.symbol) {
        unit.operation = piece.name;
        unit.symbol = piece.symbol;
        isIndexStale_ = true;
    }
    const bool isSameText = !unit.isModule() && piece.text == unit.own.text();
    const std::optional<ModuleParts> parts =
        isSameText || depth >= maxRegionDepth ? std::nullopt : partsOfModule(piece);
    if (unit.own.isRecorded() && parts.has_value() != unit.isModule()) {
        remove(unit);
        unit.own = OperationRecorder(unit.id());
        unit.closing.reset();
        unit.members.clear();
        isFirstSight = false;
    }
    if (!parts)
        return record(unit, unit.own, piece.text, piece.isSeveral ? Form::Several : Form::One, depth,
                      isFirstSight);

    isFirstSight &= !unit.own.isRecorded();
    if (!unit.closing) {
        unit.closing.emplace(tables_.newId());
        isOrderStale_ = true;
    }
    OperationRecorder &closing = *unit.closing;
    record(unit, unit.own, parts->opening, Form::Brace, depth, isFirstSight);
    updateMembers(unit, parts->members, depth + 1, isFirstSight);
    record(unit, closing, parts->closing, Form::Brace, depth, isFirstSight);
}

/// Members match by their symbols, so a function keeps its id when it goes to another dialect.
void ModuleRecorder::updateMembers(Unit &module, const std::vector<Piece> &pieces, int depth,
                                   bool isFirstSight) {
    std::vector<std::unique_ptr<Unit>> old = std::exchange(module.members, {});
    llvm::StringMap<std::size_t> positions;
    for (const auto [position, member] : llvm::enumerate(old))
        positions.try_emplace(member->key, position);
    llvm::StringMap<int> uses;
    for (Piece piece : pieces) {
        // An operation such as spirv.EntryPoint only names the symbol of an earlier one.
        if (!piece.symbol.empty() && uses[piece.symbol]++ > 0)
            piece.symbol.clear();
        std::string key = piece.symbol;
        if (key.empty()) {
            key = piece.name.empty() ? "[unknown]" : piece.name;
            if (const int count = ++uses[key]; count > 1)
                key += '#' + std::to_string(count);
        }
        std::unique_ptr<Unit> member;
        const auto known = positions.find(key);
        if (known != positions.end())
            member = std::move(old[known->second]);
        if (!member || known->second != module.members.size())
            isIndexStale_ = isOrderStale_ = true;
        if (const auto early = unplacedBySymbol_.find(key); !member && early != unplacedBySymbol_.end())
            member = std::move(unplaced_[early->second]);
        if (!member)
            member = std::make_unique<Unit>(&module, tables_.newId());
        member->parent = &module;
        member->key = std::move(key);
        update(*module.members.emplace_back(std::move(member)), piece, depth, isFirstSight);
    }
    for (const std::unique_ptr<Unit> &member : old)
        if (member)
            remove(*member);
}

/// These lines only follow the code, so they never count as a change.
void ModuleRecorder::update(Margin &margin, const std::string &text) {
    if (margin.text == text)
        return;
    Version version{.id = margin.id,
                    .kind = Version::Kind::Preamble,
                    .language = Language::Mlir,
                    .spelling = {.isOnlyChange = true}};
    for (StringRef rest = text; !rest.empty(); rest = rest.split('\n').second) {
        const TemplateId line = tables_.intern(LineTemplate{LineKind::Comment, rest.split('\n').first.str()});
        const auto [known, isNew] = marginLines_.try_emplace(line);
        if (isNew)
            known->second = tables_.add(Instruction{.id = tables_.newId(), .lineTemplate = line});
        version.headerLines.push_back(known->second);
    }
    changes_.push_back({std::move(version), {root_.id()}, !margin.text});
    margin.text = text;
}

std::vector<Change> ModuleRecorder::apply(const Dump &dump, Unit &unit) {
    aliases_.setDefinitions(dump.aliases, dump.trailer);
    const bool isFirstSight = !isWhole() && !(unit.parent && unit.parent->own.isRecorded());
    if (&unit == &root_) {
        if (!isWhole()) {
            unplaced_ = std::exchange(root_.members, {});
            for (const auto [position, member] : llvm::enumerate(unplaced_))
                unplacedBySymbol_.try_emplace(member->key, position);
            isIndexStale_ = isOrderStale_ = true;
        }
        update(above_, dump.aliases);
        update(below_, dump.trailer);
    }
    update(unit, pieceOf(dump.code), depthOf(unit), isFirstSight);
    unplacedBySymbol_.clear();
    for (const std::unique_ptr<Unit> &member : std::exchange(unplaced_, {}))
        if (member)
            remove(*member);
    return std::exchange(changes_, {});
}

std::vector<ValueId> ModuleRecorder::takeNewOrder() {
    std::vector<ValueId> ids;
    if (!std::exchange(isOrderStale_, false))
        return ids;
    ids.push_back(above_.id);
    listMembers(root_, ids);
    ids.push_back(below_.id);
    return ids;
}

std::unordered_map<std::string, ValueId> ModuleRecorder::symbolsOf(const Unit &module) {
    std::unordered_map<std::string, ValueId> ids;
    for (const std::unique_ptr<Unit> &member : module.members)
        if (!member->isModule() && !member->symbol.empty())
            ids.emplace(member->symbol, member->id());
    return ids;
}

std::string ModuleRecorder::textOf(const Unit &unit) const {
    return above_.text.value_or("") + codeOf(unit) + below_.text.value_or("") + '\n';
}

} // namespace irscope::log::mlir
