#include "toolchain/commands/compiler_flags.h"

#include <QRegularExpression>

#include <algorithm>

namespace irscope {
namespace {

using enum CompilerFlag::Kind;

/// The pattern is matched against the start of the remaining words, each of which ends in a newline.
struct Rule {
    CompilerFlag::Kind kind;
    QRegularExpression pattern;
};

/// In a pattern, a space is the gap between two words, WORD is a plain value, and TEXT is any value that does
/// not name a response file. A path's option and the path are captured under those names.
Rule rule(CompilerFlag::Kind kind, QString pattern) {
    pattern.replace(' ', "\\n").replace("WORD", R"(\w[\w.,:+=-]*)").replace("TEXT", R"([^@\n].*)");
    return {kind, QRegularExpression("\\A(?:" + pattern + ")\\n")};
}

const std::vector<Rule> &clangRules() {
    static const std::vector<Rule> rules = {
        rule(Code, R"(-[DU] ?[A-Za-z_].*|-Wp(,-[DU][A-Za-z_][^,\n]*)+)"),
        // The language
        rule(Code, R"(--?std[= ]WORD|-stdlib=(libc\+\+|libstdc\+\+)|-ansi|-pthread|-trigraphs|-undef|)"
                   R"(-nostd(lib)?inc|-nostdinc\+\+|-nobuiltininc|-nogpu(inc|lib)|-cl-[a-z-]+(=[\w.,+-]+)?)"),
        rule(Code, "-f(no-)?(exceptions|cxx-exceptions|rtti|builtin(-\\w+)?|freestanding|(un)?signed-char|"
                   "short-(enums|wchar)|common|openmp(-simd)?|ms-(extensions|compatibility)|declspec|char8_t|"
                   "blocks|threadsafe-statics|gnu89-inline|gnu-keywords|asm|operator-names|permissive|"
                   "access-control|elide-constructors|sized-deallocation|aligned-(new|allocation)|coroutines|"
                   "use-cxa-atexit|dollars-in-identifiers|delayed-template-parsing|enable-matrix|"
                   "assume-sane-operator-new|check-new|experimental-library|lax-vector-conversions)"),
        // What the optimiser may assume and do
        rule(Code,
             "-f(no-)?(wrapv(-pointer)?|trapv|delete-null-pointer-checks|finite-loops|"
             "strict-(aliasing|overflow|enums|return|vtable-pointers|float-cast-overflow)|"
             "(fast|associative|reciprocal|trapping|rounding|signaling)-math|math-errno|finite-math-only|"
             "unsafe-math-optimizations|signed-zeros|honor-(nans|infinities)|approx-func|"
             "cx-limited-range|inline(-functions|-hint-functions)?|unroll-loops|"
             "(tree-)?(slp-)?vectorize|jump-tables|optimize-sibling-calls|merge-all-constants|"
             "semantic-interposition)"),
        // Generated code
        rule(Code, "-f(no-)?(pic|pie|PIC|PIE|plt|omit-frame-pointer|(function|data)-sections|"
                   "stack-protector(-strong|-all)?|stack-clash-protection|(asynchronous-)?unwind-tables|"
                   "visibility-inlines-hidden|zero-initialized-in-bss|emulated-tls|ident|addrsig|"
                   "instrument-functions|cf-protection|standalone-debug|limit-debug-info|sanitize-recover|"
                   "sanitize-address-use-after-scope)"),
        rule(Code, "-f(visibility|fp-contract|fp-model|fp-exception-behavior|denormal-fp-math|cf-protection|"
                   "excess-precision|tls-model|trivial-auto-var-init|zero-call-used-regs|strict-flex-arrays|"
                   "template-depth|constexpr-(depth|steps)|bracket-depth|align-(functions|loops)|veclib|"
                   "pack-struct|ms-compatibility-version|gnuc-version|openmp-version|clang-abi-compat|"
                   "(no-)?sanitize(-recover|-trap)?)=WORD|-fopenmp=libomp|-f(input|exec)-charset=(?i:utf-8)|"
                   "-f(file|debug|macro)-prefix-map=[^=\\n]*=.*"),
        rule(Code, "-g([0-3]|gdb[0-3]?|lldb|dwarf(-[2-5])?|line-tables-only|(no-)?column-info|codeview)?"),
        // The machine
        rule(Code, "(--target=|-target )WORD|-m(arch|cpu|tune|abi|fpu|fpmath|float-abi|cmodel|regparm|"
                   "prefer-vector-width|branch-protection|stack-alignment|(macosx?|ios)-version-min)=WORD|"
                   "-m(16|32|x32|64|thumb|arm|general-regs-only|(soft|hard)-float|(big|little)-endian)"),
        rule(Code, "-m(no-)?((s?sse|avx|amx|bmi|fma|xsave|sha)[a-z0-9.-]*|f16c|popcnt|lzcnt|v?aes|pclmul|"
                   "vpclmulqdq|gfni|mmx|80387|x87|cx16|movbe|adx|crc(32)?|rdrnd|rdseed|prfchw|fsgsbase|"
                   "red-zone|omit-leaf-frame-pointer|stackrealign|outline(-atomics)?|unaligned-access|"
                   "strict-align|relax|altivec|vsx|simd128|bulk-memory|atomics|retpoline|ms-bitfields|"
                   "implicit-float)"),
        rule(Build, "(-Xclang )?-include-pch (-Xclang )?TEXT|-Xclang -(emit-pch|fno-pch-timestamp)|"
                    "-fpch-(instantiate-templates|preprocess)"),
        rule(Folder, "(?<option>-I|-isystem|-iquote|-idirafter|-F|-iframework(?= )) ?+(?<path>(?!-)TEXT)"),
        rule(File, "(?<option>-include|-imacros|-isysroot|--sysroot)[= ]?+(?<path>(?!-)TEXT)"),
        // No path starts with a dash, since clang obeys "--driver-mode=" even as another option's value.
        rule(File, "-Xclang (?<option>-include) -Xclang (?<path>(?!-)TEXT)"),
        rule(Optimisation, "-O[0-4sgz]?"),
        rule(Message, "-W(?![alp],)[\\w+=#-]*|-w|-pedantic(-errors)?|-Qunused-arguments|"
                      "-f(no-)?(color-diagnostics|diagnostics-(color(=WORD)?|show-option))|"
                      "-f(message-length|error-limit|max-errors|template-backtrace-limit)=\\d+"),
        rule(Build, "-[cS]|-pipe|-(o|x|M[FTQJ]) .*|-M(M?D|M|P|G|[FTQ].+)?|-Wp,-MM?D,[^,\\n]*|-Wl,.*|"
                    "-Xlinker .*|-[lL].+|-shared|-static|-(no-)?pie|-rdynamic|-fuse-ld=.*|[^@\\n-].*"),
        // These stay together with their values, which would otherwise be taken for flags of their own.
        rule(Unknown, "(-X[\\w-]+|-mllvm|--param|-arch|-[DUIB]|-target|-include|-imacros|-isystem) .*"),
    };
    return rules;
}

const std::vector<Rule> &glslangRules() {
    static const std::vector<Rule> rules = {
        rule(Code, "-[DU][A-Za-z_].*|-g(0|VS?)?|-O[ds]|(-S|-e|--target-env|--glsl-version) WORD|"
                   "--auto-map-(bindings|locations)"),
        rule(Folder, "(?<option>-I)(?<path>TEXT)"),
    };
    return rules;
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
    for (const auto &[kind, pattern] : rules)
        if (const QRegularExpressionMatch match = pattern.match(text); match.hasMatch())
            return {kind,
                    {words.begin(), words.begin() + match.captured().count('\n')},
                    match.captured("option").toLatin1().toStdString(),
                    match.captured("path").toLatin1().toStdString()};
    return {Unknown, {words.front()}};
}

} // namespace

std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words, Language language) {
    std::vector<CompilerFlag> flags;
    for (; !words.empty(); words = words.subspan(flags.back().words.size()))
        flags.push_back(firstFlag(words, language == Language::Spirv ? glslangRules() : clangRules()));
    return flags;
}

} // namespace irscope
