#include "toolchain/commands/compiler_flags.h"

#include "toolchain/compiler_command.h"

#include <QRegularExpression>

#include <algorithm>

namespace irscope {
namespace {

using enum CompilerFlag::Kind;
using Words = std::vector<std::string>;

/// The pattern is matched against the start of the remaining words, each of which ends in a newline.
struct Rule {
    CompilerFlag::Kind kind;
    QRegularExpression pattern;
    /// For a flag that passes options on to another tool: returns false if they make it Unknown.
    bool (*accepts)(const Words &options) = nullptr;
};

/// In a pattern, a space is the gap between two words, WORD is a plain value, and TEXT is any value that
/// cannot be taken for an option or a response file. A path's option and the path are captured under those
/// names, and what is passed on to another tool as "passed".
///
/// TEXT does not start with a dash, since clang obeys "--driver-mode=" even as another option's value. Its
/// last part does not start with "@", since clang hands a file's bare name to its front end.
Rule rule(CompilerFlag::Kind kind, QString pattern, bool (*accepts)(const Words &) = nullptr) {
    pattern.replace(' ', "\\n")
        .replace("WORD", R"(\w[\w.,:+=!-]*)")
        .replace("TEXT", R"((?!.*/@[^/\n]*\n)[^@\n-].*)");
    return {kind, QRegularExpression("\\A(?:" + pattern + ")\\n"), accepts};
}

/// Accepts the options that are known, and also any switch or number whose name suggests no file or program.
bool areLlvmOptions(const Words &options) {
    static const QRegularExpression tuning(
        R"(\A--?(?!load(=|\z)|[\w-]*(plugin|path|file(name)?s?\b|dir(ectory)?\b|exec-|view|dot|print-changed|)"
        R"(interactive|crash|reduce-|tool|dump))\w[\w-]*(=(-?[\d.]+|true|false|on|off|always|never|none))?\z)");
    return std::ranges::all_of(options, [](const std::string &option) {
        return isHarmlessLlvmOption(option) || QString::fromStdString(option).contains(tuning);
    });
}

bool areKnownLlvmOptions(const Words &options) {
    return std::ranges::all_of(options, isHarmlessLlvmOption);
}

/// Options are named in full, since GNU ld also takes any prefix of the name of one that loads a plugin.
const std::vector<Rule> &linkerRules() {
    static const std::vector<Rule> rules = {
        rule(Code, "--?mllvm=(?<passed>.+)|--?plugin-opt=(?<passed2>-.+)", areLlvmOptions),
        // The linker takes this word for an option of its own if "-mllvm" is the value of the one before.
        rule(Code, "--?mllvm (?<passed>.+)", areKnownLlvmOptions),
        rule(Optimisation, "--?(lto-|lto-CG|plugin-opt=)?O\\d"),
        rule(Code, "--?plugin-opt=(mcpu=WORD|thinlto|jobs=WORD|(no-)?new-pass-manager|debug-pass-manager)"),
        rule(
            Link,
            "--?plugin-opt=(dwo_dir|sample-profile|cs-profile-path)=TEXT|-[lL].+|-[eEgGhlLmnNqrRsStTuvxXz()]|"
            "-z\\w[\\w=-]*|-m(elf|aarch64|armelf)\\w*|-T(text|data|bss)=WORD|-T[\\w./-]+\\.lds?|-E[LB]"),
        rule(Build, "-o|--?(Map|dependency-file|thinlto-cache-dir|why-extract)(=TEXT)?"),
        rule(
            Link,
            "--?(no-)?(as-needed|gc-sections|whole-archive|undefined(-version)?|allow-shlib-undefined|relax|"
            "allow-multiple-definition|export-dynamic(-symbol)?|(start|end)-(group|lib)|(push|pop)-state|pie|"
            "shared|static|relocatable|strip-(all|debug)|discard-(all|locals|none)|build-id|hash-style|icf|"
            "eh-frame-hdr|dynamic-linker|rpath(-link)?|soname|sysroot|entry|wrap|defsym|script|threads|"
            "(version-script|dynamic-list|exclude-libs|symbol-ordering-file|unresolved-symbols|image-base)|"
            "B(static|dynamic|symbolic(-functions|-non-weak-functions)?)|(en|dis)able-new-dtags|nostdlib|"
            "(fatal-warnings|warn-[a-z-]+|color-diagnostics|demangle|verbose|cref|print-[a-z-]+|error-limit)|"
            "sort-(common|section)|compress-debug-sections|gdb-index|emit-relocs|pack-dyn-relocs|rosegment|"
            "copy-dt-needed-entries|orphan-handling|fix-cortex-[a-z0-9-]+|fat-lto-objects|thinlto-jobs|"
            "thinlto-cache-policy|lto-(partitions|whole-program-visibility|sample-profile|debug-pass-manager)"
            ")"
            "(=[^@\\n].*)?"),
        rule(Input, "TEXT"),
    };
    return rules;
}

std::vector<CompilerFlag> classify(std::span<const std::string> words, const std::vector<Rule> &rules);

bool areLinkerOptions(const Words &options) {
    return std::ranges::count(classify(options, linkerRules()), Unknown, &CompilerFlag::kind) == 0;
}

bool isCodeFlag(const Words &options) {
    return options.size() == 1 && std::ranges::all_of(classifyFlags(options), [](const CompilerFlag &flag) {
               return flag.kind == Code || flag.kind == Optimisation || flag.kind == Message;
           });
}

const std::vector<Rule> &clangRules() {
    static const std::vector<Rule> rules = {
        // These take the next word as their value, though the rules below would take them for whole flags.
        // Then "-ftrapv-handler -mllvm -Bx" would hide "-Bx".
        rule(Code, "-f(debug-compilation-dir|trapv-handler|new-alignment) TEXT"),
        rule(Unknown, "-(f(debug-compilation-dir|trapv-handler|new-alignment)|lazy_(framework|library)|"
                      "multiply_defined(_unused)?|object-file-name)( .*)?"),
        rule(Code, R"(-[DU] ?[A-Za-z_].*|-Wp(,-[DU][A-Za-z_][^,\n]*)+)"),
        rule(Folder,
             "(?<option>-I|-isystem(-after)?|-iquote|-idirafter|-F|-iframework(?= )|-cxx-isystem|"
             "-stdlib\\+\\+-isystem|--embed-dir=|--include-directory=|-Wp,-I(?!.*,)) ?+(?<path>TEXT)"),
        rule(Optimisation, "-O(\\d*|[sgz]|fast)"),
        rule(Message, "-W(?![alp],)[\\w+=#,.-]*|-w|--?pedantic(-errors)?|-Qunused-arguments|-R[\\w-]+(=.*)?|"
                      "--(start|end)-no-unused-arguments|--(no-)?system-header-prefix=TEXT|-v|-H|"
                      "-f(no-)?(color-diagnostics|diagnostics-[a-z-]+(=WORD)?)|"
                      "-f(message-length|error-limit|max-errors|template-backtrace-limit)=\\d+"),
        rule(Input, "TEXT|-"),
        rule(Build,
             "-[cSE]|--|-pipe|-emit-llvm|-fsyntax-only|-x ?WORD|-o -|-(o|M[FTQJ]) ?TEXT|-M(M?D|M|P|G)?|"
             "-Wp(,(-MM?D|-M[FTQ]),[^@,\\n-][^,\\n]*|,-MP)+|--?coverage|-f(test-coverage|profile-arcs)|"
             "--?save-temps(=(cwd|obj))?|--?serialize-diagnostics TEXT|-gsplit-dwarf(=WORD)?|-fstack-usage|"
             "-f(time-trace|save-optimization-record|optimization-record-file|module-output|module-mapper|"
             "deps-file|deps-target|opt-info[a-z-]*|dump-[a-z-]+)(=TEXT)?|-fmodules-ts|-dumpdir TEXT|"
             "-Xclang -(emit-pch|fno-pch-timestamp)"),
        rule(File, "(?<option>-include(-pch)?|--include|-imacros|-isysroot|--sysroot|--gcc-toolchain|"
                   "--gcc-install-dir|--?specs|-ivfsoverlay)[= ]?+(?<path>TEXT)"),
        rule(File, "-Xclang (?<option>-include(-pch)?) -Xclang (?<path>TEXT)"),
        rule(File,
             "(?<option>-f((profile(-instr|-sample)?|memory-profile|codegen-data)-use|auto-profile|"
             "profile-(list|remapping-file)|[a-z-]*sanitize-[a-z-]*(ignore|black|allow)list|module-file|"
             "prebuilt-module-path|xray-(attr-list|(always|never)-instrument)|thinlto-index|"
             "randomize-layout-seed-file))(=(?<path>TEXT))?"),
        rule(File, "(?<option>-fbasic-block-sections=list)=(?<path>TEXT)"),
        // The language and the machine
        rule(Code,
             R"(--?std[= ]WORD|--?stdlib=(libc\+\+|libstdc\+\+)|-ansi|-pthreads?|-trigraphs|-undef|-pg?|)"
             R"(-nostd(lib)?inc|-nostdinc\+\+|-nobuiltininc|-nogpu(inc|lib)|-cl-[a-z-]+(=[\w.,+-]+)?|)"
             R"((--target=|-(target|arch|meabi|mthread-model) |--param[= ])WORD|-G ?\d+|-E[LB]|)"
             R"(--driver-mode=g(cc|\+\+)|-(no-)?canonical-prefixes|--no-default-config|-integrated-as|)"
             R"(--(cuda-gpu|offload)-arch=WORD|--cuda-(host|device)-only)"),
        // These only write a path or a pattern into the code.
        rule(Code, "-f(file|debug|macro|coverage|profile)-prefix-map=[^=\\n]*=.*|"
                   "-f((cs-)?profile(-instr)?-generate|profile-(dir|(filter|exclude)-files)|memory-profile|"
                   "(file|debug|coverage)-compilation-dir|random-seed)=TEXT"),
        rule(Link,
             "-[lL] ?TEXT|-[uzeT] TEXT|-T[\\w./-]+|-shared|-static(-[a-z+-]+)?|-(no-?)?pie|-rdynamic|-[rs]|"
             "-shared-lib[a-z]+|-no(stdlib(\\+\\+)?|defaultlibs|startfiles|libc)|--?(rtlib|unwindlib)=WORD|"
             "-fuse-ld=(lld(-\\d+)?|bfd|gold|mold)"),
        rule(Link, "-Wl,(?<passed>--?mllvm -Wl,.*|.*)|-Xlinker (?<passed2>--?mllvm -Xlinker .*|.*)",
             areLinkerOptions),
        rule(Code, "-mllvm[= ](?<passed>.+)|-Xclang -mllvm -Xclang (?<passed2>.+)", areLlvmOptions),
        rule(
            Code,
            "-Wa(,(--(no)?execstack|--fatal-warnings|--no-warn|-W|--(32|64)|--?g[\\w-]*|-a[a-z]*(=[\\w./]+)?|"
            "-m(?!llvm)[\\w=.+-]+|--(no)?compress-debug-sections(=\\w+)?|--crel))+"),
        rule(Code,
             "-Xclang -target-(feature|cpu|abi) -Xclang (\\+|-(?!load|.*plugin))?WORD|"
             "-Xclang -(disable-(O0-optnone|llvm-(passes|optzns|verifier)|lifetime-markers|free|red-zone)|"
             "(no-)?(enable-noundef-analysis|struct-path-tbaa|pointer-tbaa)|new-struct-path-tbaa|"
             "relaxed-aliasing|vectorize-(loops|slp)|debug-info-kind=WORD|discard-value-names)"),
        rule(Code, "-X(clang|preprocessor)[= ](?<passed>-(?!load |plugin|add-plugin).*)", isCodeFlag),
        // clang and gcc have thousands of -f, -m and -g flags. One whose value holds no path is harmless,
        // except for the families that name a plugin, another tool or a file.
        rule(
            Code,
            "-(?!f(plugin|pass-plugin|(?!no-)[\\w-]*module|use-(ld|lipo)|thinlto-|proc-stat|no-integrated-as|"
            "[\\w-]*offload|openmp-targets|sycl|hip|cuda|[\\w-]*openacc|ilelist|orce_|ramework)|"
            "m(llvm|mlir|odule|ulti-lib|eabi |thread-model |ain-file|link-)|g(en-|cc-)|"
            "[\\w-]*(file|list|path|dir|use|bitcode)=)[fmg][\\w+.-]*(=[+-]?WORD)?|-fembed-bitcode=WORD"),
        // These stay together with their values, which would otherwise be taken for flags of their own.
        rule(Unknown, "-Xclang -(load|plugin|add-plugin|plugin-arg-.*) -Xclang .*|"
                      "-Xpreprocessor -load -Xpreprocessor .*|"
                      "(-X[\\w-]+|-mllvm|--param|--config|-arch|-[DUIBo]|-target|-include|-imacros|-isystem|"
                      "-resource-dir|-ccc-[a-z-]+|-wrapper|-working-directory) .*"),
    };
    return rules;
}

const std::vector<Rule> &rustcRules() {
    static const QString codegen = "(-C ?|--codegen[= ])";
    static const std::vector<Rule> rules = {
        rule(Optimisation, "-O|" + codegen + "opt[-_]level=[0-3sz]"),
        rule(Code, "--(crate-name|crate-type|edition)[= ]WORD|--(cfg|check-cfg|remap-path-prefix)[= ]TEXT|"
                   "--test|-g|--target[= ](?!.*\\.json )\\w+-WORD|\\+WORD|--extern[= ]proc_macro"),
        rule(Code, codegen + "llvm[-_]args=(?<passed>.*)", areLlvmOptions),
        rule(Code,
             codegen +
                 "(codegen.units|code.model|collapse.macro.debuginfo|control.flow.guard|debug.assertions|"
                 "debuginfo|dwarf.version|embed.bitcode|force.(frame.pointers|unwind.tables)|lto|"
                 "inline.threshold|instrument.coverage|jump.tables|link.dead.code|metadata|panic|"
                 "no.(prepopulate.passes|redzone|vectorize.(loops|slp))|overflow.checks|relocation.model|"
                 "relro.level|remark|soft.float|split.debuginfo|strip|symbol.mangling.version|"
                 "target.(cpu|feature))(=[+-]?WORD)?"),
        rule(File, codegen + "(?<option>profile.use)=(?<path>TEXT)"),
        rule(Build,
             "--(emit|out-dir)[= ]TEXT|-o ?TEXT|" + codegen +
                 "(extra.filename=.*|(incremental|profile.generate)=TEXT|save.temps|profile.generate)"),
        rule(Message, "(-[AWDF] ?|--(allow|warn|force-warn|deny|forbid|cap-lints|error-format|json|color|"
                      "diagnostic-width)[= ])WORD|-v|--verbose"),
        rule(Link,
             "-l ?TEXT|-L ?(native|framework)=TEXT|" + codegen +
                 "(prefer.dynamic|rpath|linker.plugin.lto|default.linker.libraries)(=(yes|no|on|off))?"),
        rule(Crates, "(?<option>--extern)[= ][\\w:,]+(=(?<path>TEXT))?"),
        rule(Crates, "(?<option>-L) ?+((dependency|crate|all)=)?+(?<path>TEXT)"),
        rule(Input, "(?!\\+)TEXT|-"),
        rule(Unknown, "(-[CZL]|--(codegen|sysroot|target|extern)) .*"),
    };
    return rules;
}

const std::vector<Rule> &glslangRules() {
    static const std::vector<Rule> rules = {
        rule(Code, "-[DU][A-Za-z_].*|-g(0|VS?)?|-O[ds]|(-S|-e|--target-env|--glsl-version) WORD|"
                   "--auto-map-(bindings|locations)|--shift-[A-Za-z]+-binding \\d+"),
        rule(Folder, "(?<option>-I)(?<path>TEXT)"),
    };
    return rules;
}

/// Returns the options that a matched flag passes on to another tool.
Words passedOn(const QRegularExpressionMatch &match) {
    static const QRegularExpression ofLinker("\\n-Wl,|\\n-Xlinker\\n|,");
    const QString flag = match.captured();
    const QString passed = match.captured("passed") + match.captured("passed2");
    Words options;
    for (const QString &option : flag.startsWith("-Wl,") || flag.startsWith("-Xlinker")
                                     ? passed.split(ofLinker)
                                     : passed.split(' ', Qt::SkipEmptyParts))
        options.push_back(option.toLatin1().toStdString());
    return options;
}

CompilerFlag firstFlag(std::span<const std::string> words, const std::vector<Rule> &rules) {
    constexpr std::size_t longestFlag = 4;
    QString text;
    for (const std::string &word : words.first(std::min(longestFlag, words.size()))) {
        if (word.find('\n') != std::string::npos || word.find('\0') != std::string::npos)
            break;
        // Latin-1 keeps every byte as it is.
        text += QString::fromLatin1(word.data(), std::ssize(word)) + '\n';
    }
    for (const auto &[kind, pattern, accepts] : rules)
        if (const QRegularExpressionMatch match = pattern.match(text); match.hasMatch())
            return {!accepts || accepts(passedOn(match)) ? kind : Unknown,
                    {words.begin(), words.begin() + match.captured().count('\n')},
                    match.captured("option").toLatin1().toStdString(),
                    match.captured("path").toLatin1().toStdString()};
    return {Unknown, {words.front()}};
}

std::vector<CompilerFlag> classify(std::span<const std::string> words, const std::vector<Rule> &rules) {
    std::vector<CompilerFlag> flags;
    for (; !words.empty(); words = words.subspan(flags.back().words.size()))
        flags.push_back(firstFlag(words, rules));
    return flags;
}

} // namespace

std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words, CompilerKind compiler) {
    return classify(words, compiler == CompilerKind::Rustc ? rustcRules()
                           : compiler == CompilerKind::Lld ? linkerRules()
                                                           : clangRules());
}

std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words, Language language) {
    return classify(words, language == Language::Spirv ? glslangRules() : clangRules());
}

bool isHarmlessLlvmOption(const std::string &option) {
    static const QRegularExpression known(QRegularExpression::anchoredPattern(
        // Numbers that tune a pass, and switches that turn one on or off
        R"(--?([a-z0-9-]+-(threshold|limit|count|cost|size|depth|width|factor|interleave|budget|bonus|penalty)=-?\d+|)"
        R"(((en|dis)able-[a-z0-9-]+|unroll-(runtime|remainder|allow-[a-z-]+)|vectorize-(loops|slp)|fast-isel|)"
        R"(global-isel|whole-program-visibility|(function|data)-sections|verify-machineinstrs)(=(true|false|0|1))?|)"
        // opt's own, and those that only print
        R"(strip-(debug|named-metadata)|opt-bisect-verbose(=\w+)?|aa-pipeline=|(en|dis)able-builtin=\w+|)"
        R"(codegen-opt-level=\d|debug-pass-manager(=\w+)?|print-(before|after)-all|)"
        R"((print-(before|after)|filter-(passes|print-funcs))=[\w.,<>$-]+|print-changed(=quiet)?|)"
        R"(print-(before-changed|module-scope|loop-func-scope|pass-numbers)|)"
        // Choices among words, and patterns
        R"((vector-library|x86-asm-syntax|code-model|relocation-model|frame-pointer|regalloc|opt-bisect|)"
        R"(opt-disable|mtriple|mcpu|aa-pipeline)=\w[\w.,<>-]*|(mattr|data-layout)=[\w.,:+-]*|)"
        R"(pass-remarks(-missed|-analysis)?=.*))"));
    return QString::fromStdString(option).contains(known);
}

} // namespace irscope
