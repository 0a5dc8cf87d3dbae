#include "syntax/canonical_ir.h"

#include "syntax/lexer.h"

#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

constexpr std::string_view groupStart = "attributes #";

/// Returns the name of the private or internal global that the line defines; empty for any other line.
std::string_view localGlobalIn(std::string_view line) {
    const bool isFunction = line.starts_with("define ");
    if (!isFunction && !line.starts_with('@'))
        return {};
    const std::string_view name = firstGlobalIn(line);
    const std::size_t linkage = isFunction ? line.find(' ') + 1 : name.size() + std::size("@ =");
    const std::string_view rest = line.substr(std::min(linkage, line.size()));
    return rest.starts_with("private ") || rest.starts_with("internal ") ? name : std::string_view();
}

/// Returns the name without the suffix, such as ".12", with which LLVM makes a global's name unique.
std::string_view stemOf(std::string_view name) {
    const std::size_t dot = name.find_last_not_of("0123456789");
    return dot != std::string_view::npos && name[dot] == '.' ? name.substr(0, dot) : name;
}

class Renamer {
public:
    /// Renumbers the metadata if `isForFunction`, and otherwise the private and internal globals.
    Renamer(std::string_view module, bool isForFunction) : renumbersMetadata_(isForFunction) {
        while (!module.empty()) {
            std::string_view line = takeThrough(module, '\n');
            if (line.starts_with(groupStart)) {
                line.remove_prefix(groupStart.size());
                groups_[nameAt(line)] = line.substr(nameAt(line).size());
            } else if (line.starts_with('%')) {
                types_.insert(nameAt(line.substr(1)));
            } else if (const std::string_view name = localGlobalIn(line); !name.empty() && !isForFunction) {
                localGlobals_.insert(name);
            }
        }
    }

    void add(std::string_view line) {
        if (line.starts_with(groupStart))
            return;
        if (line.starts_with("define "))
            locals_.clear();
        if (const std::string_view label = nameAt(line); line.substr(label.size()).starts_with(':')) {
            text += numberIn(locals_, label);
            line.remove_prefix(label.size());
        }
        for (Lexer lexer(line); lexer.next() && lexer.first() != ';';) {
            const std::string_view name = lexer.name();
            if (lexer.first() == '%' && !types_.contains(name))
                text += '%' + numberIn(locals_, name);
            else if (lexer.first() == '@' && localGlobals_.contains(name))
                text += '@' + std::string(stemOf(name)) + ':' + numberIn(globalsByStem_[stemOf(name)], name);
            else if (lexer.isNumbered('#'))
                text += groups_[name];
            else if (lexer.isNumbered('!') && renumbersMetadata_)
                text += '!' + numberIn(metadata_, name);
            else
                text += lexer.lexeme();
        }
        text.erase(text.find_last_not_of(" \n") + 1);
        text += '\n';
    }

    std::string text;

private:
    using Numbers = std::unordered_map<std::string_view, std::size_t>;

    static std::string numberIn(Numbers &numbers, std::string_view name) {
        return std::to_string(numbers.try_emplace(name, numbers.size()).first->second);
    }

    bool renumbersMetadata_;
    std::unordered_map<std::string_view, std::string_view> groups_;
    std::unordered_set<std::string_view> types_;
    std::unordered_set<std::string_view> localGlobals_;
    std::unordered_map<std::string_view, Numbers> globalsByStem_;
    Numbers locals_;
    Numbers metadata_;
};

} // namespace

std::string canonicalModule(std::string_view text) {
    Renamer renamer(text, false);
    while (!text.empty())
        renamer.add(takeThrough(text, '\n'));
    return std::move(renamer.text);
}

std::string canonicalFunction(std::string_view text, std::string_view name) {
    Renamer renamer(text, true);
    for (bool inside = false; !text.empty();) {
        const std::string_view line = takeThrough(text, '\n');
        inside |= line.starts_with("define ") && unquoted(firstGlobalIn(line)) == name;
        if (inside)
            renamer.add(line);
        if (inside && line == "}")
            break;
    }
    return std::move(renamer.text);
}

} // namespace irscope
