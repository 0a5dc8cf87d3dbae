#include "views/shell/reading.h"

#include "client/background.h"
#include "document/files.h"
#include "toolchain/gpu_source.h"
#include "views/shell/workbench.h"
#include "workspace/projects/command_input.h"
#include "workspace/projects/module_search.h"

namespace irscope {
namespace {

/// In the window, source for a CPU, CUDA and HIP go on to assembly, unless the user or a document chose
/// otherwise.
void generateCodeByDefault(PreparedInput &prepared, const RunOptions &options) {
    const Input &input = prepared.saved.input;
    Target &target = prepared.saved.settings.target;
    if (prepared.isDocument || options.comparesFiles || target.isSet() ||
        options.givenOptions.contains("--target"))
        return;
    if (input.isCudaOrHip() && prepared.saved.settings.command.empty())
        target = {deviceTriple(input)};
    else if (input.isCudaOrHip() || input.format == Input::Format::C || input.format == Input::Format::Cxx ||
             input.format == Input::Format::Rust)
        target = {Target::native};
}

Task<Result<PreparedInput>> prepareAny(Workbench &workbench, RunOptions options, std::optional<Input> text) {
    const QString path = QString::fromStdString(options.file);
    if (!text && path.isEmpty() && !options.command.empty())
        co_return co_await Detached(inBackground([options] { return prepareCommand(options); }));
    Result<Input> input = text ? std::move(*text) : Input();
    if (!text) {
        const Result<std::shared_ptr<const Project>> project =
            co_await Detached(inBackground([path, options]() -> Result<std::shared_ptr<const Project>> {
                return options.opensRemarks ? std::shared_ptr<const Project>() : readProject(path);
            }));
        if (!project)
            co_return project.failure();
        if (*project) {
            Result<PreparedInput> prepared = co_await prepareProject(
                *project, options, [&workbench](const QString &progress) { workbench.showStatus(progress); });
            workbench.showStatus({});
            co_return prepared;
        }
        input = co_await Detached(inBackground([path] { return readInput(path); }, poolForReading(path)));
    }
    co_return co_await Detached(
        inBackground([input = std::move(input), options]() mutable -> Result<PreparedInput> {
            return input ? prepareInput(std::move(*input), options) : input.failure();
        }));
}

} // namespace

QString firstViewFor(const Bookmark &saved, const Input &input, const QString &current) {
    if (saved.pane == "sourcePane") // Documents of format version 1 can name the pane that Result replaced.
        return "result";
    if (!saved.view.empty())
        return QString::fromStdString(saved.view);
    return input.isSource() ? "result" : current == "result" ? "text" : current;
}

Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text) {
    Result<PreparedInput> prepared = co_await prepareAny(workbench, options, std::move(text));
    if (prepared)
        generateCodeByDefault(*prepared, options);
    if (prepared && !prepared->requests.empty() && !canAsk)
        prepared = refusalOf(*prepared);
    if (prepared)
        co_return std::move(*prepared);
    workbench.showError(QString::fromStdString(prepared.failure().message));
    co_return std::nullopt;
}

} // namespace irscope
