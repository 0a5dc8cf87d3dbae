#include "syntax/source_paths.h"

#include "base/text.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>

namespace irscope {
namespace {

using Path = std::filesystem::path;
/// The directory that each DIFile node gets, by its shortened file name and then by its old text.
using Files = std::map<std::string, std::map<std::string, std::string>>;
constexpr std::size_t none = std::string_view::npos;

std::string shortened(const Path &path, const Path &folder) {
    const std::string text = path.lexically_normal();
    if (!path.is_absolute() || text.starts_with("/usr/") || text.starts_with("/lib/"))
        return path;
    // With only "/" and "home" in common, a relative path would reveal the user's name.
    const Path normal = text;
    const auto shared = std::distance(folder.begin(), std::ranges::mismatch(folder, normal).in1);
    return shared > 2 ? normal.lexically_relative(folder) : path.filename();
}

/// Returns the text between `opening`, which ends in a quote, and the next quote.
std::string_view quotedAfter(std::string_view line, std::string_view opening) {
    const std::size_t at = line.find(opening);
    const std::string_view rest = at == none ? line.substr(line.size()) : line.substr(at + opening.size());
    return rest.substr(0, rest.find(opening.back()));
}

/// Shortens the paths in one line. `files` holds the results for the DIFile nodes so far.
std::string shortenedLine(std::string_view line, const Path &folder, Files &files) {
    std::string result(line);
    const auto replace = [&](std::string_view part, const std::string &text) {
        result.replace(part.data() - line.data(), part.size(), text);
    };
    if (line.starts_with("source_filename") || line.starts_with("; ModuleID") ||
        (withoutLeading(line, " ").starts_with('%') && line.find("= OpString \"") != none)) {
        const std::string_view path = quotedAfter(line, line.starts_with(';') ? "'" : "\"");
        replace(path, path.starts_with("/*") || path.starts_with("//") ? std::string(path)
                                                                       : shortened(path, folder));
    } else if (line.starts_with('!') && line.find("!DIFile(") != none) {
        const std::string_view name = quotedAfter(line, "filename: \"");
        const std::string_view directory = quotedAfter(line, "directory: \"");
        if (name.data() < directory.data() && (name.starts_with('/') || directory.starts_with('/'))) {
            // LLVM would merge two nodes that became equal, and so renumber the metadata that edits refer to.
            const std::string file = shortened(Path(directory) / name, folder);
            auto &namesakes = files[file];
            std::string here;
            for (std::size_t count = namesakes.size(); count > 0; --count)
                here += here.empty() ? "." : "/.";
            replace(
                directory,
                namesakes.try_emplace(std::string(line.substr(line.find("!DIFile("))), here).first->second);
            replace(name, file);
        }
    } else if (line.starts_with('!') && line.find("!DI") != none && folder.has_relative_path()) {
        // A type's name may hold "(lambda at /home/me/a.cpp:3:9)".
        const std::string prefix = " at " + folder.string() + '/';
        for (std::size_t at = 0; (at = result.find(prefix, at)) != none;)
            result.replace(at, prefix.size(), " at ");
    }
    return result;
}

std::string shortenedSpirv(std::string_view binary) {
    constexpr std::size_t word = 4;
    constexpr std::uint32_t opString = 7;
    std::string result(binary.substr(0, 5 * word));
    binary.remove_prefix(result.size());
    for (std::uint32_t first = 0; binary.size() >= word;) {
        std::memcpy(&first, binary.data(), word);
        std::string instruction(binary.substr(0, word * std::max(first >> 16, 1U)));
        binary.remove_prefix(instruction.size());
        // An OpString can also hold the source's text, which may start with a comment.
        if ((first & 0xFFFF) == opString && instruction.size() > 2 * word && instruction[2 * word] == '/' &&
            instruction.find('\n', 2 * word) == none) {
            instruction = instruction.substr(0, 2 * word) + shortened(&instruction[2 * word], {});
            instruction.resize((instruction.size() / word + 1) * word);
            first = static_cast<std::uint32_t>(instruction.size() / word) << 16 | opString;
            std::memcpy(instruction.data(), &first, word);
        }
        result += instruction;
    }
    return result.append(binary);
}

Path folderOf(std::string_view module) {
    return Path(quotedAfter(module, "source_filename = \"")).lexically_normal().parent_path();
}

std::string shortenedText(std::string_view text, const Path &folder, Files &files) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        result += shortenedLine(line, folder, files);
        text.remove_prefix(line.size());
    }
    return result;
}

} // namespace

std::string withRelativeSourcePaths(std::string_view module) {
    if (module.starts_with("\x03\x02\x23\x07"))
        return shortenedSpirv(module);
    if (module.find('\0') != none)
        return std::string(module);
    Files files;
    return shortenedText(module, folderOf(module), files);
}

std::string excerptWithRelativeSourcePaths(std::string_view excerpt, std::string_view module) {
    const Path folder = folderOf(module);
    Files files;
    shortenedText(module, folder, files);
    return shortenedText(excerpt, folder, files);
}

} // namespace irscope
