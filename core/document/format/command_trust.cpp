#include "document/format/command_trust.h"

#include "document/format/mlir_trust.h"
#include "io/shell.h"
#include "toolchain/commands/command_risks.h"
#include "toolchain/compiler_command.h"

#include <filesystem>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

/// Returns the program's name alone if it lies outside the system's folders. A document can come with any
/// other file, and nothing says where those are.
std::string asSystemProgram(const std::string &program) {
    const std::filesystem::path path = program;
    const bool isSystems =
        (program.starts_with("/usr/") || program.starts_with("/bin/")) && path.lexically_normal() == path;
    return isSystems || !path.has_parent_path() ? program : path.filename().string();
}

/// Returns the settings' command with the program that really runs, if that is the system's.
Words commandToReview(const Input &input, const Settings &settings) {
    const std::span own = withoutLaunchers(settings.command);
    Words command = {asSystemProgram(compilerOf(input, settings))};
    if (!own.empty())
        command.insert(command.end(), own.begin() + 1, own.end());
    return command;
}

} // namespace

std::string compilerOf(const Input &input, const Settings &settings) {
    return compilerCommand({.format = input.format},
                           {.command = settings.command, .compiler = settings.compiler})
        .front();
}

Words commandPermissions(const Input &input, const Settings &settings) {
    Words requests = input.isMlir() ? mlirPermissions(settings)
                                    : commandRisks(commandToReview(input, settings), settings.directory, "");
    if (const std::string program = compilerOf(input, settings);
        !input.isMlir() && program != asSystemProgram(program)) {
        std::erase_if(requests, [name = "run " + shellJoin({asSystemProgram(program)}) + ','](
                                    const std::string &request) { return request.starts_with(name); });
        requests.insert(requests.begin(), "run the compiler " + shellJoin({program}));
    }
    std::ranges::move(environmentRisks(settings.environment), std::back_inserter(requests));
    return requests;
}

void removeCommandPermissions(const Input &input, Settings &settings) {
    std::erase_if(settings.environment, std::not_fn(isHarmlessVariable));
    if (commandPermissions(input, settings).empty())
        return;
    if (input.isMlir())
        return removeMlirPermissions(settings);
    Words command = commandToReview(input, settings);
    // A relative path always counts as a risk, so irscope's own choice of compiler takes its place.
    if (command.front() != compilerOf(input, settings))
        command.front().insert(0, "./");
    Words harmless = withoutRisks(command, settings.directory, "");
    if (!settings.compiler.empty()) {
        settings.compiler = harmless.front();
        // The command's own program does not run, but its name may give the target.
        if (!settings.command.empty())
            harmless.front() = withoutLaunchers(settings.command).front();
    }
    if (settings.command.empty())
        settings.directory.clear(); // It may name a toolchain.
    else
        settings.command = std::move(harmless);
}

void restoreCommandPermissions(const Input &input, const Settings &original, Settings &settings) {
    Settings harmless = original;
    removeCommandPermissions(input, harmless);
    const auto restore = [&](auto field) {
        if (settings.*field == harmless.*field)
            settings.*field = original.*field;
    };
    if (input.isMlir() && settings.pipeline.source == harmless.pipeline.source &&
        harmless.pipeline != original.pipeline)
        std::tie(settings.pipeline, settings.skips) = std::tie(original.pipeline, original.skips);
    restore(&Settings::command);
    restore(&Settings::compiler);
    restore(&Settings::directory);
    restore(&Settings::environment);
}

} // namespace irscope
