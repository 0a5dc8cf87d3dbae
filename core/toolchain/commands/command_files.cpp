#include "toolchain/commands/command_files.h"

#include "base/file_names.h"
#include "base/one_of.h"
#include "base/text.h"
#include "io/paths.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/compiler_command.h"

#include <filesystem>
#include <unistd.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Kind = CompilerFlag::Kind;

/// `language` is the value of the last -x. Returns nothing for a file that does not become LLVM IR.
std::optional<Input::Format> formatOf(const std::string &name, const std::string &language) {
    using enum Input::Format;
    if (language.empty() || language == "none") {
        if (isOneOf(fs::path(name).extension().native(), {".cu", ".hip", ".m", ".mm", ".cppm", ".ll"}))
            return Command;
        return name.ends_with(".C") ? Cxx : sourceFormatOf(name);
    }
    if (language.starts_with("assembler") || language.ends_with("-header"))
        return std::nullopt;
    return isOneOf(language, {"c", "cpp-output"})         ? C
           : isOneOf(language, {"c++", "c++-cpp-output"}) ? Cxx
           : language == "cl" || language == "clcpp"      ? OpenCl
                                                          : Command;
}

/// Returns the value of a short option, which may be attached to it.
std::string valueOf(const CompilerFlag &flag) {
    return flag.words.size() > 1 ? flag.words[1] : flag.words.front().substr(2);
}

} // namespace

std::string pathIn(const std::string &directory, const std::string &name) {
    const fs::path path = fs::path(unescapeNonUtf8(directory)) / unescapeNonUtf8(name);
    // After a symbolic link, ".." does not lead back to the link's folder.
    std::error_code error;
    const bool goesUp = std::ranges::find(path, fs::path("..")) != path.end();
    const fs::path real = goesUp ? fs::weakly_canonical(path.parent_path(), error) / path.filename() : path;
    std::string normal = (error ? path : real).lexically_normal();
    if (normal.size() > 1 && normal.ends_with('/'))
        normal.pop_back();
    return QByteArrayView(normal).isValidUtf8() ? normal : escapeNonUtf8(normal).toStdString();
}

std::string findProgram(const std::string &program, const std::string &directory,
                        const std::string &searchPath) {
    const std::string name = fs::path(program).filename();
    Words candidates;
    if (name != program)
        candidates.push_back(pathIn(directory, program));
    for (std::string_view rest = searchPath; !rest.empty();)
        candidates.push_back(pathIn(directory, fs::path(takeThrough(rest, ':')) / name));
    for (const std::string &path : candidates) {
        const fs::path file = unescapeNonUtf8(path);
        std::error_code missing;
        const bool runs = fs::is_regular_file(file, missing) && access(file.c_str(), X_OK) == 0;
        if (runs && !isOneOf(fs::canonical(file, missing).filename().native(), {"ccache", "sccache"}))
            return path;
        if (!runs && name != program && &path == candidates.data())
            break;
    }
    return {};
}

std::string findProgram(const std::string &program, const std::string &directory) {
    return findProgram(program, directory, escapeNonUtf8(qgetenv("PATH")).toStdString());
}

CommandFiles filesOfCommand(const Words &command) {
    const CompilerKind kind = compilerKindOf(command.front());
    CommandFiles files;
    std::string language;
    bool isOutput = false; // lld's options are classified apart from their values.
    for (const CompilerFlag &flag : classifyFlags(std::span(command).subspan(1), kind)) {
        const std::string &word = flag.words.front();
        if (std::exchange(isOutput, word == "-o" && flag.words.size() == 1)) {
            files.output = word;
        } else if (flag.kind == Kind::Input) {
            const std::optional<Input::Format> format =
                kind == CompilerKind::Rustc
                    ? (word == "-" || word.ends_with(".rs") ? std::optional(Input::Format::Rust)
                                                            : std::nullopt)
                : kind == CompilerKind::Lld ? std::nullopt
                                            : formatOf(word, language);
            if (format)
                files.sources.push_back({word, *format});
            else
                files.otherInputs.push_back(word);
        } else if (flag.kind == Kind::Build && word.starts_with("-x")) {
            language = valueOf(flag);
        } else if (flag.kind == Kind::Build && word.starts_with("-o")) {
            files.output = valueOf(flag);
        } else if (kind != CompilerKind::Lld) {
            files.links &= !isOneOf(word, {"-c", "-S"});
            files.makesCode &= !isOneOf(word, {"-E", "-M", "-MM", "-fsyntax-only", "-###", "--analyze"}) &&
                               !word.starts_with("--print") && flag.words.back() != "-emit-pch";
        }
    }
    if (const std::string kinds = valueOfOption(command, "--emit");
        kind == CompilerKind::Rustc && !kinds.empty())
        files.makesCode &=
            std::ranges::any_of(std::array{"link", "obj", "asm", "llvm-"},
                                [&](const char *what) { return kinds.find(what) != kinds.npos; });
    return files;
}

Words compilingOnly(const Words &command, const std::string &directory, const std::string &path) {
    const CompilerKind kind = compilerKindOf(command.front());
    const CommandFiles files = filesOfCommand(command);
    const auto own = std::ranges::find_if(
        files.sources, [&](const auto &source) { return isSameFile(pathIn(directory, source.name), path); });
    // Words that irscope takes for other inputs may be values of flags that it does not know.
    if (kind == CompilerKind::Rustc || own == files.sources.end() ||
        (files.sources.size() == 1 && (!files.links || files.otherInputs.empty())))
        return command;
    Words only = {command.front()};
    if (files.links)
        only.emplace_back("-c");
    for (const CompilerFlag &flag : classifyFlags(std::span(command).subspan(1), kind))
        if (flag.kind == Kind::Input ? flag.words.front() == own->name : flag.kind != Kind::Link)
            only.insert(only.end(), flag.words.begin(), flag.words.end());
    return only;
}

std::string valueOfOption(const Words &command, const std::string &name) {
    const std::string joined = name + '=';
    std::string value;
    for (std::size_t i = 1; i < command.size(); ++i) {
        if (command[i].starts_with(joined))
            value = command[i].substr(joined.size());
        else if (command[i - 1] == name)
            value = command[i];
    }
    return value;
}

bool isSameFile(const std::string &path, const std::string &other) {
    std::error_code missing;
    return path == other || fs::equivalent(unescapeNonUtf8(path), unescapeNonUtf8(other), missing);
}

} // namespace irscope
