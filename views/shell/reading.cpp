#include "views/shell/reading.h"

#include "client/background.h"
#include "document/files.h"
#include "views/shell/workbench.h"
#include "workspace/projects/command_input.h"
#include "workspace/projects/module_search.h"

namespace irscope {
namespace {

Task<Result<PreparedInput>> prepareAny(Workbench &workbench, RunOptions options, std::optional<Input> text) {
    const QString path = QString::fromStdString(options.file);
    if (!text && path.isEmpty() && !options.command.empty())
        co_return co_await Detached(inBackground([options] { return prepareCommand(options); }));
    Result<Input> input = text ? std::move(*text) : Input();
    if (!text) {
        const Result<std::shared_ptr<const Project>> project =
            co_await Detached(inBackground([path] { return readProject(path); }));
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

Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text) {
    Result<PreparedInput> prepared = co_await prepareAny(workbench, std::move(options), std::move(text));
    if (prepared && !prepared->requests.empty() && !canAsk)
        prepared = refusalOf(*prepared);
    if (prepared)
        co_return std::move(*prepared);
    workbench.showError(QString::fromStdString(prepared.failure().message));
    co_return std::nullopt;
}

} // namespace irscope
