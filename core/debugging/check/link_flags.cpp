#include "debugging/check/link_flags.h"

#include "io/paths.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/commands/response_files.h"
#include "toolchain/compiler_command.h"

#include <filesystem>

namespace irscope {
namespace {

using Words = std::vector<std::string>;
using Kind = CompilerFlag::Kind;

void add(Words &words, const CompilerFlag &flag, const std::string &directory) {
    const std::string &first = flag.words.front();
    // The program runs in another folder, and must still find its shared libraries.
    const auto search = [&](const std::string &folder) {
        words.insert(words.end(), {"-Xlinker", "-rpath=" + folder});
    };
    if (flag.kind == Kind::Input) {
        const std::filesystem::path file = words.emplace_back(pathIn(directory, first));
        if (file.filename().string().find(".so") != std::string::npos)
            search(file.parent_path());
    } else if (first.starts_with("-L")) {
        const std::string folder = pathIn(directory, flag.words.size() > 1 ? flag.words[1] : first.substr(2));
        words.push_back("-L" + folder);
        search(folder);
    } else if (flag.kind == Kind::Folder && flag.option == "-I") {
        words.push_back("-I" + pathIn(directory, flag.path));
    } else {
        words.insert(words.end(), flag.words.begin(), flag.words.end());
    }
}

Words restOfCommand(const Document &document) {
    const std::string directory =
        absolutePath(QString::fromStdString(document.settings().directory)).toStdString();
    const Words command = expandResponseFiles(document.host().command, directory);
    const std::vector<CommandFiles::Source> sources = filesOfCommand(command).sources;
    Words words;
    for (const CompilerFlag &flag :
         classifyFlags(std::span(command).subspan(1), compilerKindOf(command.front()))) {
        const std::string &word = flag.words.front();
        const bool isModule = flag.kind == Kind::Input &&
                              (word == "-" || ('/' + word).ends_with('/' + document.modules().chosen) ||
                               isSameFile(pathIn(directory, word), document.input().path) ||
                               (sources.size() == 1 && sources.front().name == word));
        const bool changesModule =
            word.starts_with("-flto") || word.starts_with("-fpass-plugin") || word.starts_with("-mllvm");
        if (!isModule && !changesModule && flag.kind != Kind::Message && flag.kind != Kind::Optimisation &&
            (flag.kind != Kind::Build || word.ends_with("-coverage")))
            add(words, flag, directory);
    }
    return words;
}

} // namespace

Words linkFlagsOf(const Document &document, const CheckOptions &options) {
    const bool isClang = document.host().kind == HostKind::Compiler && !document.host().command.empty() &&
                         document.input().format != Input::Format::Rust;
    Words words = isClang ? restOfCommand(document) : Words();
    for (const CompilerFlag &flag : classifyFlags(options.linkFlags))
        add(words, flag, absolutePath(options.folder).toStdString());
    return words;
}

} // namespace irscope
