/// `irscope-cli dialects`: counts the operations of each MLIR dialect after each step that changes them.
#include "analysis/history/dialects.h"

#include "command.h"
#include "output.h"

#include <QJsonArray>
#include <QJsonObject>

#include <iostream>

namespace irscope::cli {
namespace {

int dialects(Invocation &invocation) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    DialectCounts counts(invocation.function());
    counts.extend(trace, invocation.step());
    if (counts.steps().empty())
        return invocation.failForInput("there are no operations of MLIR to count");

    QJsonArray steps;
    for (const DialectCounts::AtStep &row : counts.steps()) {
        QJsonObject byDialect;
        std::string line;
        for (std::size_t i = 0; i < row.counts.size(); ++i) {
            if (row.counts[i] == 0)
                continue;
            byDialect[text(counts.dialects()[i])] = qint64{row.counts[i]};
            line += (line.empty() ? "" : ", ") + counts.dialects()[i] + ' ' + std::to_string(row.counts[i]);
        }
        if (invocation.options.json) {
            steps.append(QJsonObject{{"step", qint64{number(row.step)}},
                                     {"pass", text(trace[trace[row.step].start.pass])},
                                     {"operations", byDialect}});
        } else {
            printStepColumns(trace, row.step, invocation.terminal());
            std::cout << printable(line) << '\n';
        }
    }
    return invocation.finish({{"steps", steps}});
}

} // namespace

void declareDialects(Command &command) {
    command.define("dialects", dialects, "Count the operations of each MLIR dialect, step by step",
                   "  irscope-cli dialects mlir.log\n"
                   "  irscope-cli dialects --function main -- mlir-opt-22 a.mlir --convert-to-llvm");
}

} // namespace irscope::cli
