#include "toolchain/commands/tool_options.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>
#include <filesystem>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

QRegularExpression anchored(const QString &pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
}

QRegularExpressionMatch match(const QRegularExpression &pattern, const std::string &word) {
    return pattern.match(QString::fromStdString(word));
}

bool matches(const std::string &word, const QRegularExpression &pattern) {
    return match(pattern, word).hasMatch();
}

std::string absolute(const std::string &path, const std::string &directory) {
    std::error_code unknown;
    return std::filesystem::absolute(std::filesystem::path(directory) / path, unknown).lexically_normal();
}

/// Returns the arguments, with those that clang passes on to its front end or the linker unwrapped.
Words unwrapped(const Words &command) {
    Words words;
    for (std::size_t i = 1; i < command.size(); ++i)
        if (command[i].starts_with("-Wl,"))
            for (const QString &part : QString::fromStdString(command[i]).split(',').mid(1))
                words.push_back(part.toStdString());
        else if (command[i] != "-Xclang" && command[i] != "-Xlinker")
            words.push_back(command[i]);
    return words;
}

/// Joins each option of `takesValue` to the word after it, so that "-C lto" reads as "-Clto".
Words joined(const Words &words, const QRegularExpression &takesValue) {
    Words result;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string &word = result.emplace_back(words[i] == "--codegen" ? "-C" : words[i]);
        if (word.starts_with("--codegen="))
            word.replace(0, word.find('=') + 1, "-C");
        else if (i + 1 < words.size() && matches(word, takesValue))
            word.append(word == "-C" ? "" : "=").append(words[++i]);
    }
    return result;
}

/// Returns opt's name for a value of -fveclib.
std::string vectorLibrary(const std::string &name) {
    return name == "libmvec" ? "LIBMVEC" : name == "SLEEF" ? "sleefgnuabi" : name;
}

/// Filters the flags for clang's driver, or those behind -Xclang. An option and its value stay together.
Words flagsForModule(const Words &words, const std::string &directory) {
    static const QRegularExpression takesValue =
        anchored("-target(-(feature|cpu|abi))?|-tune-cpu|-mllvm|-m(thread|relocation)-model|-meabi|-arch|-G");
    static const QRegularExpression otherValue =
        anchored("-X.+|-framework|-module-dependency-dir|-o|-M[FTQJ]");
    static const QRegularExpression readsFile =
        anchored("(-f(?:pass-plugin|(?:profile(?:-instr|-sample)?|memory-profile)-use|auto-profile|"
                 "profile-remapping-file|basic-block-sections=list)=)(.+)");
    static const QRegularExpression kept = anchored("-f(cs-)?profile(-instr)?-generate=.*|(-[Ofmg]|--target=|"
                                                    "-vectorize-|-disable-|-pg$|--coverage)[^/]*");
    static const QRegularExpression dropped =
        anchored("-f(no-)?(syntax-only|integrated-cc1|use-ld|plugin|module|diagnostics|color|time-|proc-stat|"
                 "crash-|save-optimization|optimization-record|thin-link|thinlto-index|openmp-targets|"
                 "[a-z-]*(list|-map|-dir)=).*|-gen-.*");
    Words flags;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string &word = words[i];
        if (i + 1 < words.size() && matches(word, takesValue))
            flags.insert(flags.end(), {word, words[++i]});
        else if (matches(word, otherValue))
            ++i;
        else if (const QRegularExpressionMatch file = match(readsFile, word); file.hasMatch())
            flags.push_back(file.captured(1).toStdString() +
                            absolute(file.captured(2).toStdString(), directory));
        else if (word.starts_with("-mllvm=") || (matches(word, kept) && !matches(word, dropped)))
            flags.push_back(word);
    }
    return flags;
}

} // namespace

ToolOptions toolOptionsOf(const Words &command, CompilerKind kind, bool links, const std::string &directory) {
    static const QRegularExpression takesValue = anchored("-C|--?(mllvm|plugin-opt|load-pass-plugin)");
    static const QRegularExpression llvmOption = anchored("--?(?:mllvm=|plugin-opt=(?=-))(.+)");
    static const QRegularExpression plugin = anchored("(?:-fpass-plugin|--?load-pass-plugin)=(.+)");
    static const QRegularExpression processor =
        anchored("(?:-mcpu|-Ctarget[-_]cpu|--?plugin-opt=mcpu)=([^+]+).*");
    static const QRegularExpression noPic =
        anchored("-fno-(pic|PIC|pie|PIE)|-no-pie|-Crelocation[-_]model=static");
    static const QRegularExpression pic = anchored("-f(pic|PIC|pie|PIE)|-pie|-shared");
    const bool isRust = kind == CompilerKind::Rustc;
    bool functionSections = isRust || links;
    bool dataSections = functionSections;
    bool isPic = kind != CompilerKind::Lld;
    std::string cpu;
    ToolOptions options;
    for (const std::string &word : joined(unwrapped(command), takesValue)) {
        const std::string value = word.substr(word.find('=') + 1);
        if (const QRegularExpressionMatch option = match(llvmOption, word); option.hasMatch())
            options.llvm.push_back(option.captured(1).toStdString());
        else if (word.starts_with("-Cllvm-args=") || word.starts_with("-Cllvm_args="))
            for (const QString &each : QString::fromStdString(value).split(' ', Qt::SkipEmptyParts))
                options.llvm.push_back(each.toStdString());
        else if (matches(word, plugin))
            options.plugins.push_back(absolute(value, directory));
        else if (word.starts_with("-fveclib="))
            options.llvm.push_back("-vector-library=" + vectorLibrary(value));
        else if (const QRegularExpressionMatch name = match(processor, word); name.hasMatch())
            cpu = name.captured(1).toStdString();
        else if (word == "-ffunction-sections" || word == "-fno-function-sections")
            functionSections = !word.starts_with("-fno-");
        else if (word == "-fdata-sections" || word == "-fno-data-sections")
            dataSections = !word.starts_with("-fno-");
        else if (matches(word, pic) || matches(word, noPic))
            isPic = matches(word, pic);
    }
    options.backEnd = {isPic ? "-relocation-model=pic" : "-relocation-model=static",
                       isRust ? "-trap-unreachable" : "-addrsig"};
    if (isRust)
        options.backEnd.emplace_back("-no-trap-after-noreturn");
    if (functionSections)
        options.backEnd.emplace_back("-function-sections");
    if (dataSections)
        options.backEnd.emplace_back("-data-sections");
    if (!cpu.empty())
        options.backEnd.push_back("-mcpu=" + cpu);
    return options;
}

Words clangFlagsForModule(const Words &command, const std::string &directory) {
    Words forFrontEnd;
    for (std::size_t i = 1; i + 1 < command.size(); ++i)
        if (command[i] == "-Xclang")
            forFrontEnd.push_back(command[++i]);
    Words flags = flagsForModule({command.begin() + 1, command.end()}, directory);
    for (const std::string &flag : flagsForModule(forFrontEnd, directory))
        flags.insert(flags.end(), {"-Xclang", flag});
    return flags;
}

Words frontEndCommand(const Words &command, CompilerKind kind) {
    static const QRegularExpression clangTakesValue =
        anchored("-o|--output|-M[FTQJ]|--serialize-diagnostics");
    static const QRegularExpression clangOutput = anchored(
        "-[cS]|-o.+|--(output|serialize-diagnostics)=.*|-M(M?D|P|[FTQJ].+)|-Wp,-MM?D,.*|--?save-temps.*|"
        "-ftime-trace.*");
    static const QRegularExpression rustTakesValue = anchored("-C|-o|--emit|--out-dir");
    static const QRegularExpression rustOutput =
        anchored("-o.+|--(emit|out-dir)=.*|-C(incremental|codegen[-_]units)=.*");
    const bool isRust = kind == CompilerKind::Rustc;
    Words words = joined(command, isRust ? rustTakesValue : clangTakesValue);
    const Words files(std::ranges::find(words, "--"), words.end());
    words.resize(words.size() - files.size());
    std::erase_if(words,
                  [&](const std::string &word) { return matches(word, isRust ? rustOutput : clangOutput); });
    if (isRust)
        words.insert(words.end(), {"--emit=llvm-ir", "-Cno-prepopulate-passes", "-Ccodegen-units=1"});
    else
        words.insert(words.end(),
                     {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"});
    words.insert(words.end(), {"-o", "-"});
    words.insert(words.end(), files.begin(), files.end());
    return words;
}

} // namespace irscope
