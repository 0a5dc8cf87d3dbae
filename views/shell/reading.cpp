#include "views/shell/reading.h"

#include "client/background.h"
#include "document/files.h"
#include "views/shell/workbench.h"

namespace irscope {

Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text) {
    const QString path = QString::fromStdString(options.file);
    Result<Input> input = text ? std::move(*text) : Input();
    if (!text)
        input = co_await Detached(inBackground([path] { return readInput(path); }, poolForReading(path)));
    Result<PreparedInput> prepared = co_await Detached(
        inBackground([input = std::move(input), options]() mutable -> Result<PreparedInput> {
            return input ? prepareInput(std::move(*input), options) : input.failure();
        }));
    if (prepared && !prepared->requests.empty() && !canAsk)
        prepared = refusalOf(*prepared);
    if (prepared)
        co_return std::move(*prepared);
    workbench.showError(QString::fromStdString(prepared.failure().message));
    co_return std::nullopt;
}

} // namespace irscope
