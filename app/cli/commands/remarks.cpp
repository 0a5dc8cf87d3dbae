/// `irscope-cli remarks`: lists the optimization remarks of the passes, each with its instruction.
#include "command.h"
#include "model/listing.h"
#include "output.h"

namespace irscope::cli {
namespace {

struct RemarksOptions {
    std::optional<std::string> pass;
    std::optional<std::string> kind;
};

/// Caches the printed lines of the function version that the latest remark was about.
class LineCache {
public:
    explicit LineCache(const Trace &trace) : trace_(trace) {}

    /// Returns the text of `value` before `step`, which may have deleted it. Empty for `ValueId::None`.
    std::string textOf(ValueId value, ValueId function, StepIndex step) {
        const Version *version = trace_.versionAt(function, previous(step));
        if (value == ValueId::None)
            return {};
        if (std::exchange(version_, version) != version) {
            texts_.clear();
            const Listing listing = listGlobal(trace_, function, previous(step));
            for (const Line &line : listing.lines)
                texts_[line.value] = flattened(line.text);
            for (const ListedBlock &block : listing.blocks)
                texts_[block.id] = block.name;
        }
        return texts_[value];
    }

private:
    const Trace &trace_;
    const Version *version_ = nullptr;
    std::unordered_map<ValueId, std::string> texts_;
};

int remarks(Invocation &invocation, const RemarksOptions &own) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Options &options = invocation.options;
    const Trace &trace = invocation.trace();
    const Terminal terminal = invocation.terminal();
    LineCache lines(trace);
    QJsonArray found;
    bool any = false;
    for (StepIndex index = options.step ? invocation.step() : StepIndex{1}; index <= invocation.step();
         index = next(index)) {
        const std::string &pass = trace[trace[index].start.pass];
        for (const Remark &remark : trace.outputOf(index).remarks) {
            const char *kind = remarkKinds.at(number(remark.kind));
            if ((own.pass && *own.pass != pass) || (own.kind && *own.kind != kind) ||
                (options.function && remark.functionId != invocation.function()))
                continue;
            any = true;
            const std::string block = lines.textOf(remark.block, remark.functionId, index);
            const std::string instruction = lines.textOf(remark.instruction, remark.functionId, index);
            if (options.json) {
                found.append(QJsonObject{{"step", qint64{number(index)}},
                                         {"pass", text(pass)},
                                         {"kind", kind},
                                         {"name", text(remark.name)},
                                         {"function", text(remark.function)},
                                         {"block", textOrNull(block)},
                                         {"instruction", textOrNull(instruction)},
                                         {"line", remark.line ? qint64{remark.line} : QJsonValue()},
                                         {"column", remark.line ? qint64{remark.column} : QJsonValue()},
                                         {"message", text(remark.message)}});
                continue;
            }
            using enum Style;
            std::cout << terminal(Bold, "step " + std::to_string(number(index)) + ' ' + pass) << ' '
                      << terminal(remark.kind == Remark::Kind::Missed   ? Yellow
                                  : remark.kind == Remark::Kind::Passed ? Green
                                                                        : Faint,
                                  kind)
                      << " in " << printable(remark.function)
                      << (block.empty() ? "" : ", block " + printable(block))
                      << (remark.line ? ", line " + std::to_string(remark.line) : "") << ": "
                      << printable(remark.message) << '\n';
            if (!instruction.empty())
                std::cout << "    " << terminal(Faint, instruction) << '\n';
        }
    }
    if (!any && !options.json)
        std::cout << terminal(Style::Faint, "No remarks.") << '\n';
    return invocation.finish({{"remarks", found}});
}

} // namespace

void declareRemarks(Command &command) {
    RemarksOptions &own =
        command.define("remarks", remarks, "List what passes did and did not do, in their own words",
                       "  irscope-cli remarks a.c --kind missed --function main\n"
                       "  irscope-cli remarks a.c --pass loop-vectorize");
    command.addText("--pass", own.pass, "NAME", "Only those of this pass");
    command.addText("--kind", own.kind, "WORD", "Only those of this kind", Command::Optional,
                    {remarkKinds.begin(), remarkKinds.end()});
}

} // namespace irscope::cli
