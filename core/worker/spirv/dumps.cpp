#include "worker/spirv/dumps.h"

#include "base/text.h"
#include "protocol/input_detection.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace irscope::spirv {
namespace {

using llvm::StringRef;

/// Returns the wall time in a line of --time-report, which has a pass and then six numbers.
std::optional<double> secondsIn(StringRef line) {
    llvm::SmallVector<StringRef> columns;
    llvm::SplitString(line, columns);
    double seconds = 0;
    if (columns.size() == 7 && llvm::to_float(columns[2], seconds))
        return seconds;
    return std::nullopt;
}

/// Returns the id in a name such as "12" or "_struct_12"; 0 for any other name.
std::uint32_t idShownBy(StringRef name) {
    std::uint32_t id = 0;
    name.consume_front("_struct_");
    return llvm::to_integer(name, id, 10) ? id : 0;
}

} // namespace

DumpNumbering::IdsByName DumpNumbering::idsByNameIn(const std::vector<Statement> &statements) {
    IdsByName idsByName;
    std::map<std::string_view, std::pair<std::vector<Named> *, std::size_t>> places;
    for (const Statement &statement : statements) {
        if (statement.text.starts_with("OpName ") && statement.idRefs.size() == 1) {
            std::vector<Named> &group = idsByName[std::string(statement.textBefore(1))];
            if (places.try_emplace(statement.name(), &group, group.size()).second)
                group.push_back({std::string(statement.name()), statement.idRefs.front().id});
            continue;
        }
        for (std::size_t i = 0; i < statement.idRefs.size(); ++i)
            if (const auto place = places.find(statement.name(i)); place != places.end())
                for (std::size_t other = 0; other < statement.idRefs.size(); ++other)
                    if (isAllDigits(statement.name(other)))
                        (*place->second.first)[place->second.second].neighbours.emplace_back(
                            statement.name(other));
    }
    return idsByName;
}

// Passes remove names and append names, but do not reorder them.
void DumpNumbering::match(const std::vector<Named> &before, std::vector<Named> &after) {
    std::size_t removed = before.size() - std::min(before.size(), after.size());
    auto old = before.begin();
    for (Named &named : after) {
        if (old == before.end())
            return;
        const auto end = old + std::ptrdiff_t(removed) + 1;
        auto same = std::find_if(old, end, [&](const Named &candidate) {
            return std::ranges::find_first_of(candidate.neighbours, named.neighbours) !=
                   candidate.neighbours.end();
        });
        if (same == end)
            same = old;
        named.id = same->id;
        removed -= same - old;
        old = same + 1;
    }
}

bool DumpNumbering::isRenumbered(const std::vector<Statement> &dump) const {
    std::set<std::string_view> names;
    std::set<std::uint32_t> shown;
    for (const Statement &statement : dump)
        if (statement.text.starts_with('%')) {
            names.insert(statement.name());
            shown.insert(idShownBy(statement.name()));
        }
    const auto isTaken = [&](std::string_view name, std::uint32_t id) {
        return idShownBy(name) == 0 && names.contains(name) && shown.contains(id);
    };
    return llvm::any_of(others_, [&](const auto &other) { return isTaken(other.first, other.second); }) ||
           llvm::any_of(llvm::make_second_range(idsByName_), [&](const std::vector<Named> &group) {
               return llvm::any_of(
                   group, [&](const Named &named) { return isTaken(group.front().friendlyName, named.id); });
           });
}

void DumpNumbering::start(const std::vector<Statement> &module) {
    idsByName_ = idsByNameIn(module);
    for (const Statement &statement : module)
        if (statement.result != 0 && !isAllDigits(statement.name()))
            others_.emplace(statement.name(), statement.result);
    for (const auto &[name, group] : idsByName_)
        for (const Named &named : group)
            others_.erase(named.friendlyName);
}

std::string DumpNumbering::numbered(std::string_view dump) {
    std::vector<Statement> statements;
    while (!dump.empty())
        statements.push_back(takeStatement(dump));
    if (isRenumbered(statements))
        *this = {};
    IdsByName now = idsByNameIn(statements);
    std::map<std::string, std::uint32_t, std::less<>> ids;
    for (auto &[name, group] : now) {
        match(idsByName_[name], group);
        for (Named &named : group)
            ids[named.friendlyName] = named.id = named.id == 0 ? --lastId_ : named.id;
    }
    idsByName_ = std::move(now);

    std::map<std::string, std::uint32_t, std::less<>> others;
    const auto numberOf = [&](std::string_view name) {
        if (const auto named = ids.find(name); named != ids.end())
            return std::to_string(named->second);
        if (const std::uint32_t id = idShownBy(name); id != 0)
            return std::to_string(id);
        const auto [other, isNew] = others.try_emplace(std::string(name));
        if (isNew) {
            const auto old = others_.find(name);
            other->second = old == others_.end() ? --lastId_ : old->second;
        }
        return std::to_string(other->second);
    };
    std::string text;
    for (const Statement &statement : statements) {
        for (std::size_t i = 0; i < statement.idRefs.size(); ++i)
            text.append(statement.textBefore(i)).append('%' + numberOf(statement.name(i)));
        text.append(statement.textBefore(statement.idRefs.size())).push_back('\n');
    }
    others_ = std::move(others);
    return text;
}

std::string_view takeDump(std::string_view &text) {
    const std::string_view all = text;
    while (!text.empty() && text.front() != '\n')
        std::ignore = takeStatement(text);
    return all.substr(0, all.size() - text.size());
}

Replayed replayDumps(std::string_view printed, const Words &input, const PassObserver &observer) {
    const Result<std::vector<Statement>> statements = statementsOf(input);
    if (!statements)
        return {statements.failure()};
    DumpNumbering numbering;
    numbering.start(*statements);
    Words words = input;
    std::optional<std::string_view> last;
    Optimised pass;
    while (!printed.empty()) {
        const StringRef line = takeThrough(printed, '\n');
        if (const std::optional<double> seconds = secondsIn(line)) {
            pass.time =
                std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(*seconds));
        } else if (isSpirvBanner(line)) {
            const std::string_view dump = takeDump(printed);
            if (last && dump != *last) {
                Assembled assembled =
                    tools().assemble(numbering.numbered(dump), versionOf(input), NumericIds::Preserved);
                if (!assembled.error.empty())
                    return {Failure{"cannot read the module that spirv-opt printed: " + assembled.error}};
                words = std::move(assembled.words);
            }
            pass.words = words;
            if (std::exchange(last, dump))
                observer(std::move(pass));
            pass = {};
        } else if (!line.trim().empty()) {
            pass.messages.append(pass.messages.empty() ? "" : "\n").append(line);
        }
    }
    return {{}, std::move(pass.messages)};
}

} // namespace irscope::spirv
