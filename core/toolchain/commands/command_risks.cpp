#include "toolchain/commands/command_risks.h"

#include "base/file_names.h"
#include "io/shell.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/compiler_command.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Kind = CompilerFlag::Kind;

fs::path resolved(const fs::path &path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return error ? path.lexically_normal() : real;
}

bool isInside(const fs::path &path, const fs::path &folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

/// Returns true if the path may lead to a file that came with the project.
bool belongsToProject(const std::string &name, const Words &folders) {
    const fs::path path = unescapeNonUtf8(name);
    if (!path.is_absolute())
        return true;
    // Each part is checked, since a link in the project may lead out of it, and /proc/self/cwd leads into it.
    fs::path part;
    for (const fs::path &component : path) {
        if (const fs::path real = resolved(part /= component);
            isInside(real, "/proc") || isInside(real, "/dev"))
            return true;
    }
    return std::ranges::any_of(folders, [&](const std::string &given) {
        const fs::path folder = resolved(unescapeNonUtf8(given));
        // A folder that holds the system's programs or the whole home folder is not one project.
        return !given.empty() && !isInside("/usr/bin", folder) &&
               !isInside(resolved(QDir::homePath().toStdString()), folder) &&
               (isInside(resolved(path), folder) || isInside(resolved(path.parent_path()), folder));
    });
}

/// Returns the file, if any, by which rustup would run a toolchain from a path in this folder.
std::string toolchainFileWithPath(const std::string &directory) {
    std::error_code error;
    for (fs::path folder = resolved(fs::current_path(error) / unescapeNonUtf8(directory));;
         folder = folder.parent_path()) {
        for (const char *name : {"rust-toolchain", "rust-toolchain.toml"}) {
            if (!fs::is_regular_file(folder / name, error))
                continue;
            std::ifstream file(folder / name);
            for (std::string line; std::getline(file, line);)
                if (const std::size_t start = line.find_first_not_of(" \t");
                    start != std::string::npos && line[start] != '#' &&
                    line.find_first_of("/\\") != std::string::npos)
                    return folder / name;
        }
        if (folder == folder.parent_path())
            return {};
    }
}

/// Returns true if gcc, which links for some of clang's targets, may read this specs file from the project.
/// It looks for a plain name, such as "nano.specs", in its own folders too.
bool isProjectsSpecs(const std::string &name, const Words &folders) {
    std::error_code missing;
    return name.find('/') != std::string::npos
               ? belongsToProject(name, folders)
               : fs::exists(fs::path(unescapeNonUtf8(folders.front())) / unescapeNonUtf8(name), missing);
}

struct Review {
    Words risks;
    Words harmless;

    void add(const std::string &risk) {
        if (std::ranges::count(risks, risk) == 0)
            risks.push_back(risk);
    }
};

void reviewProgram(const std::string &program, const Words &folders, Review &review) {
    const CompilerKind kind = compilerKindOf(program);
    const std::string name = fs::path(program).filename();
    if (program.find('/') != std::string::npos && belongsToProject(program, folders))
        review.add("run the compiler " + shellJoin({program}) + ", which lies inside the project");
    else if (kind == CompilerKind::Other && name != "cc" && name != "c++")
        review.add("run " + shellJoin({program}) + ", which is not a compiler that irscope knows");
    review.harmless = {review.risks.empty()           ? program
                       : kind == CompilerKind::Rustc  ? "rustc"
                       : kind == CompilerKind::Lld    ? "ld.lld-22"
                       : kind == CompilerKind::Opt    ? "opt-22"
                       : name.find("++") != name.npos ? "clang++-22"
                                                      : "clang-22"};
}

Review reviewCommand(std::span<const std::string> command, const Words &folders) {
    Review review;
    if (command.empty())
        return review;
    reviewProgram(command.front(), folders, review);
    // A toolchain that is named on the command line overrides the project's file.
    if (compilerKindOf(command.front()) == CompilerKind::Rustc &&
        (command.size() < 2 || !command[1].starts_with('+')))
        if (const std::string file = toolchainFileWithPath(folders.front()); !file.empty()) {
            review.add("run the Rust toolchain that " + shellJoin({file}) + " names");
            review.harmless = {"rustc", "+stable"};
        }
    for (const CompilerFlag &flag : classifyFlags(command.subspan(1), compilerKindOf(command.front()))) {
        // clang looks for its assembler and its linker in these folders.
        const bool namesToolchain = flag.option == "--sysroot" || flag.option.starts_with("--gcc-");
        if (flag.kind == Kind::Unknown) {
            review.add("give the compiler " + shellJoin(flag.words));
        } else if (namesToolchain && belongsToProject(flag.path, folders)) {
            review.add("use the tools in " + shellJoin({flag.path}) + ", which lies inside the project");
        } else if (flag.option.ends_with("-specs") && isProjectsSpecs(flag.path, folders)) {
            review.add("use the tools that " + shellJoin({flag.path}) + " names");
        } else if (flag.kind == Kind::Crates) {
            const fs::path folder =
                flag.option == "-L" ? fs::path(flag.path) : fs::path(flag.path).parent_path();
            review.add("load Rust crates" + (folder.empty() ? "" : " from " + shellJoin({folder})) +
                       " and run their procedural macros");
        } else {
            review.harmless.insert(review.harmless.end(), flag.words.begin(), flag.words.end());
        }
    }
    return review;
}

} // namespace

Words commandRisks(const Words &command, const std::string &directory, const std::string &projectFolder) {
    return reviewCommand(withoutLaunchers(command), {directory, projectFolder}).risks;
}

Words withoutRisks(const Words &command, const std::string &directory, const std::string &projectFolder) {
    return reviewCommand(withoutLaunchers(command), {directory, projectFolder}).harmless;
}

bool isHarmlessVariable(const std::string &variable) {
    // Two variables are left out on purpose: rustup puts CARGO_HOME's programs first on the PATH, and
    // RUSTC_BOOTSTRAP lets a crate give the linker any flag.
    static const QRegularExpression harmless(
        R"(\A(?!CARGO_HOME=)((CARGO(_\w+)?|OUT_DIR|CPATH|C(PLUS)?_INCLUDE_PATH|SOURCE_DATE_EPOCH|LANG|LC_\w+|TZ|)"
        R"(RUSTUP_TOOLCHAIN_SOURCE)=|RUSTUP_TOOLCHAIN=\w[\w.-]*\z))");
    return QString::fromStdString(variable).contains(harmless);
}

Words environmentRisks(const Words &environment) {
    Words risks;
    for (const std::string &variable : environment)
        if (!isHarmlessVariable(variable))
            risks.push_back("set the compiler's environment variable " + shellJoin({variable}));
    return risks;
}

} // namespace irscope
