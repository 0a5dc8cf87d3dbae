/// `irscope-cli modules`: lists the modules of a project or of a compiler's command.
#include "command.h"
#include "io/shell.h"
#include "output.h"
#include "toolchain/compiler_command.h"
#include "workspace/projects/module_search.h"

namespace irscope::cli {
namespace {

struct Row {
    std::string number; ///< Like the name, a value for --module.
    std::string name;
    std::string command;
    std::string directory;
};

using Rows = Result<std::vector<Row>>;

/// Lists the entries without compiling them, or searches them for --function.
Rows rowsOfProject(const std::shared_ptr<const Project> &project, const Options &options) {
    std::vector<ModulePlace> places;
    if (options.function) {
        const Result<std::vector<ModulePlace>> found =
            resultOf(searchModules({project, options, *options.function, true, showProgress}));
        showProgress({});
        if (!found)
            return found.failure();
        places = *found;
    }
    for (std::size_t entry = 0; !options.function && entry < project->entries.size(); ++entry)
        places.push_back({entry});
    std::vector<Row> rows;
    for (const ModulePlace &place : places) {
        const CompileEntry &entry = project->entries[place.entry];
        rows.push_back(
            {std::to_string(place.entry + 1), nameOf(*project, place), entry.text(), entry.directory});
    }
    return rows;
}

/// Lists the modules that the input's compiler makes. With a project, `entry` is the input's index in it.
Rows rowsOfInput(Invocation &invocation, const Project *project, std::size_t entry) {
    if (const std::optional<Failure> failure = invocation.open())
        return *failure;
    const Document &document = invocation.document;
    const Input &input = document.input();
    const Settings &settings = document.settings();
    if (!input.isSource() || input.language() != Language::Llvm)
        return std::vector<Row>{{"1", input.name}};
    const std::unique_ptr<Run> run = listModules(document.request().input, settings, document.limits);
    run->wait();
    Invocation::printDiagnostics(*run);
    if (run->failure())
        return *run->failure();
    const std::optional<std::string> &function = invocation.options.function;
    const std::vector<std::string> defining = modulesDefining(run->modules(), function.value_or(""));
    if (function && defining.empty())
        return Failure{input.name + ": no module defines a function named '" + *function + "'"};
    const std::string command = shellJoin(compilerCommand(input, settings));
    const std::string entryNumber = project ? std::to_string(entry + 1) + ':' : "";
    std::vector<Row> rows;
    int count = 0;
    for (const record::CompilerModule &module : run->modules().all)
        if (const std::string number = std::to_string(++count);
            !function || std::ranges::count(defining, module.name) > 0)
            rows.push_back({entryNumber + number,
                            project ? nameOf(*project, {entry, module.name}) : module.name, command,
                            settings.directory});
    return rows;
}

Rows rowsOf(Invocation &invocation) {
    const Options &options = invocation.options;
    const Result<std::shared_ptr<const Project>> project = readProject(text(options.file));
    if (!project)
        return project.failure();
    if (!*project)
        return rowsOfInput(invocation, nullptr, 0);
    if (options.settings.module.empty())
        return rowsOfProject(*project, options);
    const Result<ModulePlace> place = findModule(**project, options.settings.module);
    return place ? rowsOfInput(invocation, project->get(), place->entry) : place.failure();
}

int modules(Invocation &invocation) {
    const Rows rows = rowsOf(invocation);
    if (!rows)
        return invocation.fail(rows.failure());
    const Terminal terminal = invocation.terminal();
    QJsonArray list;
    for (const Row &row : *rows) {
        if (invocation.options.json)
            list.append(QJsonObject{{"name", text(row.name)},
                                    {"command", textOrNull(row.command)},
                                    {"directory", textOrNull(row.directory)}});
        else
            std::cout << std::setw(5) << row.number << "  " << terminal(Style::Bold, row.name) << '\n';
    }
    return invocation.finish({{"modules", list}});
}

} // namespace

void declareModules(Command &command) {
    command.define("modules", modules,
                   "List the modules of a project or a command, or those that define a function",
                   "  irscope-cli modules build/compile_commands.json\n"
                   "  irscope-cli modules build.capture --function parse\n"
                   "  irscope-cli modules build.capture --module my_crate\n"
                   "  irscope-cli modules -- clang-22 -O2 -flto=thin -fuse-ld=lld a.o b.o");
}

} // namespace irscope::cli
