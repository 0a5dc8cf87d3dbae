#include "syntax/source_tokens.h"

#include "base/hash.h"
#include "base/text.h"

#include <array>
#include <unordered_map>
#include <utility>

namespace irscope {
namespace {

using Kind = Token::Kind;
using Words = std::unordered_map<std::string_view, Kind>;

constexpr std::string_view controlWords = "break case const continue default do else false for if return "
                                          "struct switch true volatile while";
constexpr std::string_view cWords =
    "_Alignas _Alignof _Atomic _Generic _Noreturn _Static_assert _Thread_local __asm__ __attribute__ "
    "__restrict __restrict__ alignas alignof asm auto constexpr enum extern goto inline nullptr register "
    "restrict sizeof static static_assert thread_local typedef typeof union";
constexpr std::string_view cTypes =
    "_BitInt _Bool _Complex _Float16 __int128 bool char double float int long short signed unsigned void";
constexpr std::string_view cxxWords =
    "catch class co_await co_return co_yield concept const_cast consteval constinit decltype delete "
    "dynamic_cast explicit export final friend mutable namespace new noexcept operator override private "
    "protected public reinterpret_cast requires static_cast template this throw try typeid typename using "
    "virtual";
constexpr std::string_view openClWords =
    "__constant __generic __global __kernel __local __private __read_only __write_only constant global "
    "kernel local private read_only write_only";
constexpr std::string_view glslWords =
    "buffer centroid coherent discard flat highp in inout invariant layout lowp mediump noperspective out "
    "patch precise precision readonly restrict shared smooth uniform writeonly";
constexpr std::string_view hlslWords = "cbuffer column_major discard groupshared import in inout "
                                       "nointerpolation out packoffset precise register "
                                       "row_major static uniform";
constexpr std::string_view hlslTypes =
    "bool double float half int matrix uint vector void Buffer ByteAddressBuffer ConstantBuffer RWBuffer "
    "RWByteAddressBuffer RWStructuredBuffer RWTexture SamplerState StructuredBuffer Texture TextureCube";
constexpr std::string_view cudaWords =
    "__constant__ __device__ __forceinline__ __global__ __host__ __launch_bounds__ __managed__ __shared__";
constexpr std::string_view rustWords =
    "as async await break const continue crate dyn else enum extern false fn for if impl in let loop match "
    "mod move mut pub ref return self static struct super trait true type union unsafe use where while";
constexpr std::string_view rustTypes =
    "bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

Words wordsOf(std::initializer_list<std::string_view> keywords,
              std::initializer_list<std::string_view> types) {
    Words words;
    for (const auto &[lists, kind] : {std::pair(keywords, Kind::Opcode), std::pair(types, Kind::Type)})
        for (std::string_view list : lists)
            while (!list.empty())
                words.emplace(takeThrough(list, ' '), kind);
    return words;
}

const Words &wordsOf(SourceLanguage language) {
    // In the order of SourceLanguage, from C.
    static const std::array<Words, 7> all = {
        wordsOf({controlWords, cWords}, {cTypes}),
        wordsOf({controlWords, cWords, cxxWords}, {cTypes}),
        wordsOf({rustWords}, {rustTypes}),
        wordsOf({controlWords, cWords, openClWords}, {cTypes, "half uchar uint ulong ushort"}),
        wordsOf({controlWords, glslWords},
                {"bool double float int uint void bvec dmat dvec ivec mat uvec vec sampler"}),
        wordsOf({controlWords, hlslWords}, {hlslTypes}),
        wordsOf({controlWords, cWords, cxxWords, cudaWords}, {cTypes, "dim uchar uint"})};
    return all.at(number(language) - number(SourceLanguage::C));
}

/// What a line can leave open. The state is this plus `details` times a number: the depth of a comment, the
/// count of a Rust raw string's "#", or a hash of a C++ raw string's delimiter.
enum class Open : std::uint8_t { Nothing, Comment, String, RawString };
constexpr int details = 4;

int hashOfDelimiter(std::string_view delimiter) {
    return static_cast<int>(Hash().add(delimiter).value() & 0xFFFFFF);
}

/// Splits one line of Rust, or of a language that derives from C.
class LineScanner {
public:
    LineScanner(std::string_view line, SourceLanguage language, int state)
        : line_(line), language_(language), open_(static_cast<Open>(state % details)),
          detail_(state / details) {}

    std::vector<Token> scan() {
        std::vector<Token> tokens;
        while ((at_ = line_.find_first_not_of(" \t\f\v", at_)) < line_.size()) {
            const std::size_t begin = at_;
            const Kind kind = open_ == Open::Nothing ? next(tokens.empty()) : continueOpen();
            at_ = std::min(at_, line_.size());
            tokens.push_back(
                {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_ - begin), kind});
        }
        if (open_ == Open::String && !isRust() && !line_.ends_with('\\'))
            open_ = Open::Nothing;
        return tokens;
    }

    [[nodiscard]] int state() const { return open_ == Open::Nothing ? 0 : number(open_) + details * detail_; }

private:
    [[nodiscard]] bool isRust() const { return language_ == SourceLanguage::Rust; }
    [[nodiscard]] std::string_view rest() const { return line_.substr(std::min(at_, line_.size())); }

    bool take(std::string_view text) {
        const bool matches = rest().starts_with(text);
        at_ += matches ? text.size() : 0;
        return matches;
    }

    std::string_view takeIdentifier() {
        const std::string_view text = rest();
        const std::string_view word(text.begin(), std::ranges::find_if_not(text, isInSourceIdentifier));
        at_ += word.size();
        return word;
    }

    Kind takeThroughCharacter(char end, Kind kind) {
        at_ = std::min(line_.find(end, at_), line_.size()) + 1;
        return kind;
    }

    Kind open(Open what, int detail) {
        open_ = what;
        detail_ = detail;
        return continueOpen();
    }

    Kind continueOpen() {
        const Open was = open_;
        while (open_ != Open::Nothing && at_ < line_.size())
            if (takeEnd())
                open_ = Open::Nothing;
        return was == Open::Comment ? Kind::Comment : Kind::String;
    }

    /// Moves on by at least one character. Returns true if that ended the comment or string.
    bool takeEnd() {
        if (open_ == Open::Comment) {
            if (take("*/"))
                return --detail_ == 0;
            if (isRust() && take("/*"))
                ++detail_;
            else
                ++at_;
            return false;
        }
        const char c = line_[at_++];
        if (open_ == Open::String) {
            at_ += c == '\\';
            return c == '"';
        }
        if (isRust())
            return c == '"' && take(std::string(detail_, '#'));
        const std::size_t quote = c == ')' ? rest().find('"') : std::string_view::npos;
        return quote != std::string_view::npos && hashOfDelimiter(rest().substr(0, quote)) == detail_ &&
               take(rest().substr(0, quote + 1));
    }

    Kind next(bool isFirst) {
        if (take("//"))
            return takeThroughCharacter('\n', Kind::Comment);
        if (take("/*"))
            return open(Open::Comment, 1);
        if (take("\""))
            return open(Open::String, 0);
        if (take("'"))
            return character();
        if (isRust() && (take("#[") || take("#![")))
            return takeThroughCharacter(']', Kind::Metadata);
        if (isFirst && take("#")) {
            at_ = line_.size() - withoutLeading(rest(), " \t").size();
            namesFile_ = takeIdentifier() == "include";
            return Kind::Global;
        }
        if (std::exchange(namesFile_, false) && take("<"))
            return takeThroughCharacter('>', Kind::String);
        if (isDigit(line_[at_]))
            return numeral();
        if (isInSourceIdentifier(line_[at_]))
            return word();
        ++at_;
        return Kind::Plain;
    }

    /// Takes a character literal or a Rust lifetime, after its quote.
    Kind character() {
        const std::size_t begin = at_;
        if (isRust() && !takeIdentifier().empty() && !rest().starts_with('\''))
            return Kind::Type;
        at_ = begin;
        at_ += rest().starts_with('\\') ? 2 : 1;
        return takeThroughCharacter('\'', Kind::String);
    }

    Kind numeral() {
        const auto continues = [this] {
            const std::string_view text = rest();
            const bool isExponent =
                text.size() > 1 && (line_[at_ - 1] | 0x20) == 'e' && (text[0] == '-' || text[0] == '+');
            return text.size() > 1 && (isExponent || text[0] == '.' || text[0] == '\'') && isDigit(text[1]);
        };
        for (takeIdentifier(); continues(); takeIdentifier())
            ++at_;
        return Kind::Number;
    }

    Kind word() {
        const std::string_view name = takeIdentifier();
        if (isRust() && (name == "r" || name == "br" || name == "cr")) {
            const std::size_t hashes = rest().find_first_not_of('#');
            if (hashes != std::string_view::npos && rest()[hashes] == '"') {
                at_ += hashes + 1;
                return open(Open::RawString, static_cast<int>(hashes));
            }
        }
        if (language_ == SourceLanguage::Cxx && name.ends_with('R') && name.size() <= 3 && take("\"")) {
            const std::string_view delimiter = rest().substr(0, rest().find('('));
            at_ += delimiter.size();
            return open(Open::RawString, hashOfDelimiter(delimiter));
        }
        const Words &words = wordsOf(language_);
        if (const auto found = words.find(name); found != words.end())
            return found->second;
        // Vector and matrix types end in their size, as in float4 and mat3x3.
        if (language_ >= SourceLanguage::OpenCl)
            if (const auto found = words.find(name.substr(0, name.find_first_of("123468")));
                found != words.end() && found->second == Kind::Type)
                return Kind::Type;
        if (name.ends_with("_t") || (isRust() && name[0] >= 'A' && name[0] <= 'Z'))
            return Kind::Type;
        const bool isCalled =
            rest().starts_with('(') || (isRust() && rest().starts_with('!') && !rest().starts_with("!="));
        return isCalled || name.starts_with("gl_") ? Kind::Global : Kind::Local;
    }

    std::string_view line_;
    SourceLanguage language_;
    Open open_;
    int detail_;
    std::size_t at_ = 0;
    bool namesFile_ = false; ///< True right after #include.
};

/// Without a listing's references, `tokenize` takes the names of values for types, and labels for opcodes.
std::vector<Token> tokenizeIr(std::string_view text, Language language) {
    const Line line{.text = std::string(text), .language = language};
    std::vector<Token> tokens = tokenize(line);
    for (Token &token : tokens) {
        const std::string_view word = line.textOf(token);
        const bool isValue = word.starts_with('%') && !word.starts_with("%struct.") &&
                             !word.starts_with("%union.") && !word.starts_with("%class.");
        const bool isLabel = token.begin == 0 && text.substr(token.length).starts_with(':');
        if (token.kind != Kind::Comment && (isValue || isLabel))
            token.kind = Kind::Local;
    }
    return tokens;
}

} // namespace

std::vector<Token> tokenizeSource(std::string_view line, SourceLanguage language, int &state) {
    if (language == SourceLanguage::Plain)
        return {};
    if (language == SourceLanguage::Llvm || language == SourceLanguage::Spirv)
        return tokenizeIr(line, language == SourceLanguage::Llvm ? Language::Llvm : Language::Spirv);
    if (language == SourceLanguage::Mlir)
        return tokenizeIr(line, Language::Mlir);
    LineScanner scanner(line, language, state);
    std::vector<Token> tokens = scanner.scan();
    state = scanner.state();
    return tokens;
}

std::string_view lineCommentOf(SourceLanguage language) {
    return language == SourceLanguage::Llvm || language == SourceLanguage::Spirv ? ";" : "//";
}

} // namespace irscope
