#include "worker/common/input_format.h"

#include "protocol/input_detection.h"
#include "worker/common/text_input.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <ranges>

namespace irscope {
namespace {

using namespace std::string_view_literals;

/// How much of a text is searched for the signs of a format.
constexpr std::size_t sampleSize = std::size_t{1} << 16;

struct Format {
    const char *name;   ///< Completes "it is ...".
    const char *advice; ///< What to open instead.
};

constexpr const char *openTheSource =
    "Open the source file that it was made from, or the output of `clang -S -emit-llvm`.";

std::optional<Format> formatByLlvmMagic(llvm::StringRef bytes) {
    using enum llvm::file_magic::Impl;
    switch (llvm::identify_magic(bytes)) {
    case coff_object:
        // LLVM takes any file that starts with two zero bytes for COFF of an unknown machine.
        if (bytes.starts_with(llvm::StringRef("\0\0", 2)) && !bytes.substr(2).starts_with("\xFF\xFF"))
            return std::nullopt;
        [[fallthrough]];
    case elf_relocatable:
    case macho_object:
    case coff_cl_gl_object:
    case goff_object:
    case xcoff_object_32:
    case xcoff_object_64:
        return Format{"an object file", openTheSource};
    case elf:
    case elf_executable:
    case elf_shared_object:
    case macho_executable:
    case macho_dynamically_linked_shared_lib:
    case macho_bundle:
    case macho_universal_binary:
    case pecoff_executable:
        return Format{"an executable or a shared library",
                      "Open one of its source files. A pass plugin is given with --load-pass-plugin."};
    case archive:
        return Format{"an archive",
                      "If it was built with -flto, extract it with `llvm-ar x` and open a member."};
    case wasm_object:
        return Format{"a WebAssembly module", "Open its source file with --target wasm32."};
    case dxcontainer_object:
        return Format{"a DirectX container (DXIL or DXBC)",
                      "Compile the shader with `dxc -spirv`, and open the result."};
    case cuda_fatbinary:
    case offload_binary:
    case offload_bundle:
    case offload_bundle_compressed:
        return Format{
            "a bundle of GPU code",
            "Compile its source with `clang --offload-device-only -S -emit-llvm`, and open the result."};
    case clang_ast:
        return Format{"a precompiled header or module of Clang", "Open a source file that uses it."};
    default:
        return std::nullopt;
    }
}

std::optional<Format> binaryFormat(llvm::StringRef bytes) {
    constexpr const char *decompress = "Decompress it, and open the result.";
    constexpr const char *extract = "Extract it, and open one of its files.";
    constexpr const char *convert = "Save it as UTF-8.";
    constexpr const char *remarks = "Convert it with `llvm-remarkutil bitstream2yaml`, and open the result.";
    static constexpr std::pair<std::string_view, Format> signatures[] = {
        {"\x1F\x8B", {"compressed with gzip", decompress}},
        {"\xFD\x37zXZ", {"compressed with xz", decompress}},
        {"\x28\xB5\x2F\xFD", {"compressed with zstd", decompress}},
        {"\x04\x22\x4D\x18", {"compressed with lz4", decompress}},
        {"BZh", {"compressed with bzip2", decompress}},
        {"PK\x03\x04", {"a zip archive", extract}},
        {"7z\xBC\xAF", {"a 7z archive", extract}},
        {"MTLB", {"a Metal library", "Open the output of `xcrun metal -S -emit-llvm` for its source."}},
        {"RMRK", {"a bitstream of optimisation remarks", remarks}},
        {"\xFFlprof", {"a profile", "Open the source file, with --cflag=-fprofile-use=FILE.profdata."}},
        {"\x81rforpl",
         {"a raw profile", "Merge it with llvm-profdata, and open the source file with "
                           "--cflag=-fprofile-use=FILE.profdata."}},
        {"\xFF\xFE\0\0"sv, {"UTF-32 text", convert}},
        {"\0\0\xFE\xFF"sv, {"UTF-32 text", convert}},
    };
    for (const auto &[signature, format] : signatures)
        if (bytes.starts_with(signature))
            return format;
    constexpr std::size_t tarMagicOffset = 257;
    if (bytes.contains('\0') && bytes.substr(tarMagicOffset).starts_with("ustar"))
        return Format{"a tar archive", extract};
    // ASCII in UTF-16 has a zero in every second byte.
    const auto isZero = [&](std::size_t i) { return bytes[i] == '\0'; };
    if (constexpr std::size_t checked = 16;
        bytes.size() >= checked && llvm::all_of(llvm::seq<std::size_t>(1, checked),
                                                [&](std::size_t i) { return isZero(i) != isZero(i - 1); }))
        return Format{"UTF-16 text without a byte-order mark", convert};
    // Some of LLVM's magic numbers are two letters, with which a text can start too.
    return bytes.contains('\0') || bytes.starts_with("!<") ? formatByLlvmMagic(bytes) : std::nullopt;
}

struct TextFormat {
    Format format;
    const char *extensions; ///< Separated by spaces.
    const char *pattern;    ///< A POSIX regular expression for a line that is typical of the format.
};

// Patterns are tried in order, so a format comes before those that it contains or extends.
constexpr TextFormat textFormats[] = {
    {{"Rust's MIR", "Open the output of `rustc --emit=llvm-ir`."}, "mir", R"(^ +bb0: \{$)"},
    {{"a dump from GCC", "irscope shows LLVM's passes. Open the source file, and it is compiled with Clang."},
     "gimple",
     R"(^;; Function |^ *<bb [0-9]+>|^\((insn|note) [0-9]+ |^ +(return )?D\.[0-9]+( = |;))"},
    {{"a compilation database",
      "Open a source file that it lists. --compile-commands names the database, if it is not found."},
     "json",
     R"(^([[:space:]]*\[)?([[:space:]]*\{.*)? *"directory" *:)"},
    {{"PTX", "Open the LLVM IR that it was made from, with --target nvptx64-nvidia-cuda."},
     "ptx",
     R"(^\.target[[:blank:]]+sm_)"},
    {{"assembly", openTheSource},
     "s asm",
     R"(^[[:blank:]]*\.(text|file|section|globl|global|intel_syntax|p2align)([[:blank:]]|$))"},
    {{"WebAssembly text", "Open its source file with --target wasm32."}, "wat wast", R"(^\(module)"},
    {{"MLIR without its extension", "Give it a name that ends in .mlir."},
     "",
     R"(^ *(module( @[^ ]+)?( attributes .*)? \{|(func|llvm|gpu|tt|spirv)\.(func|module) |"builtin\.module"))"},
    {{"Swift's SIL", "Open the output of `swiftc -emit-ir`."}, "sil", "^sil_stage "},
    {{"WGSL", "Compile it to SPIR-V with naga or tint, and open the result."},
     "wgsl",
     R"(^@(group\(|compute|vertex|fragment))"},
    {{"Zig", "Open the output of `zig build-obj -femit-llvm-ir`."}, "zig", R"(@import\("|^export fn )"},
    {{"Rust", "Open the output of `rustc --emit=llvm-ir -O -C no-prepopulate-passes`."},
     "rs",
     R"(^(pub )?(unsafe )?(extern "C" )?fn [[:alnum:]_]+[(<]|^use (std|core)::)"},
    {{"Go", "Open the output of a compiler that uses LLVM, such as `tinygo build -o a.ll`."},
     "go",
     "^package [a-z]+$"},
    {{"Swift", "Open the output of `swiftc -emit-ir`."},
     "swift",
     R"(^import (Foundation|Swift)|^(public )?func [[:alnum:]_]+[(<])"},
    {{"Fortran", "Open the output of `flang -S -emit-llvm`."},
     "f for f77 f90 f95 f03 f08",
     "^ *(implicit none|IMPLICIT NONE|end (program|subroutine)|END (PROGRAM|SUBROUTINE))"},
    {{"Metal", "Open the output of `xcrun metal -S -emit-llvm`."}, "metal", "<metal_stdlib>"},
    {{"a CUDA header", "Open a .cu file that includes it."}, "cuh", nullptr},
    {{"CUDA or HIP without its extension", "Give it a name that ends in .cu or .hip."}, "", "__global__ "},
    {{"HLSL or Slang without its extension", "Give it a name that ends in .hlsl or .slang."},
     "hlsli fx",
     R"(^\[(numthreads|shader)\(|: *SV_[A-Z]|^cbuffer )"},
    {{"GLSL without its extension", "Give it a name that ends in its stage, such as .frag or .comp."},
     "",
     "^#version [0-9]"},
    {{"OpenCL C without its extension", "Give it a name that ends in .cl."}, "", "^(__)?kernel void "},
    {{"Objective-C", "Open the output of `clang -S -emit-llvm`."}, "m mm", "^@(interface|implementation) "},
    {{"a C or C++ header", "Open a .c or .cpp file that includes it."}, "h hh hpp hxx", nullptr},
    {{"C or C++ source without its extension",
      "Give it a name that ends in .c or .cpp, or use Paste source in the window."},
     "",
     R"(^# *(include *[<"]|define [[:alpha:]_]|pragma )|)"
     R"(^(static|extern|typedef|struct|class|template|namespace|void|int|unsigned|long|char|float|double|bool))"
     R"([ *<][^@%]*[;{)] *$)"},
    {{"JSON", "Open a module, a source file or a file saved by irscope."},
     "json",
     R"(^[[{ ]*"[^"]*" *: *[[{"0-9tfn-])"},
    {{"YAML", "Open a module or a source file."}, "yaml yml", nullptr},
    {{"a Graphviz graph", "Open the module that it was made from: irscope draws its control flow."},
     "dot gv",
     "^digraph "},
    {{"a web page", "If it shows a module, download the raw file, or copy the text and paste it."},
     "html htm",
     "^<(!DOCTYPE html|!doctype html|html)"},
    {{"a Git LFS pointer", "Fetch the file with `git lfs pull`."}, "", "^version https://git-lfs"},
};

bool hasLine(llvm::StringRef text, const char *pattern) {
    return pattern && llvm::Regex(pattern, llvm::Regex::Newline).match(text);
}

/// Returns true if the text after the leading comments is empty or can start an LLVM module.
bool startsLikeLlvmIr(llvm::StringRef text) {
    for (text = text.ltrim(); text.starts_with(";") || text.starts_with("/*"); text = text.ltrim())
        text = text.split(text.front() == ';' ? "\n" : "*/").second;
    constexpr std::size_t longestStart = 4096;
    return text.empty() ||
           llvm::Regex(
               R"(^((define|declare|target|source_filename|attributes|uselistorder(_bb)?)[^[:alnum:]_]|)"
               R"([#[:blank:]]*\*\*\* IR Dump |module[[:space:]]+asm|[@$!^%]("|[-[:alnum:]$._\]+[[:space:]]*[=;])))")
               .match(text.take_front(longestStart));
}

/// The extension decides among the formats whose patterns match, since languages borrow from each other.
std::optional<Format> textFormat(llvm::StringRef name, llvm::StringRef text) {
    const std::string extension = llvm::sys::path::extension(name).substr(1).lower();
    const auto hasExtension = [&](const TextFormat &known) {
        return !extension.empty() && llvm::is_contained(llvm::split(known.extensions, ' '), extension);
    };
    const bool isKnownExtension = std::ranges::any_of(textFormats, hasExtension);
    for (const TextFormat &known : textFormats)
        if ((hasExtension(known) || !isKnownExtension) && hasLine(text, known.pattern))
            return known.format;
    // With no typical line, the last format with the extension is the most general.
    for (const TextFormat &known : textFormats | std::views::reverse)
        if (hasExtension(known))
            return known.format;
    return std::nullopt;
}

} // namespace

std::optional<Failure> checkInputFormat(const Input &input) {
    const auto refusal = [&](const Format &format) {
        return Failure{input.name + ": cannot open it, because it is " + format.name + ". " + format.advice};
    };
    const llvm::StringRef bytes = llvm::StringRef(input.bytes).take_front(sampleSize);
    if (input.isLog() || isSpirvBinary(bytes) || llvm::identify_magic(bytes) == llvm::file_magic::bitcode)
        return std::nullopt;
    if (const std::optional<Format> format = binaryFormat(bytes))
        return refusal(*format);
    if (input.isSource() || input.isMlir() || isSpirvText(bytes) || isMachineIr(bytes))
        return std::nullopt;
    std::string text = plainText(bytes.str());
    if (text.find('\0') != std::string::npos || startsLikeLlvmIr(text))
        return std::nullopt;
    std::erase(text, '\r');
    if (const std::optional<Format> format = textFormat(input.name, text))
        return refusal(*format);
    if (input.format == Input::Format::Spirv || llvm::StringRef(input.name).ends_with_insensitive(".ll") ||
        hasLine(text, R"((define|declare)[^[:alnum:]].*@|%[-[:alnum:]$._]+[^[:alnum:]]+=|ret (void|i[0-9]))"))
        return std::nullopt;
    return Failure{
        input.name +
        ": this text is not LLVM IR, SPIR-V assembly, MLIR or a log of IR dumps. A source file needs a name "
        "that ends in .c, .cpp, .rs, .cl, .cu, .hip, .hlsl, .slang or a GLSL stage such as .frag."};
}

} // namespace irscope
