#include "debugging/check/check_facts.h"

#include "base/text.h"
#include "debugging/bisect/step_facts.h"
#include "debugging/check/states.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

std::string subjectOf(const std::string &instruction) {
    static const QRegularExpression opcode(R"re(^\s*(?:%(?:"[^"]*"|\S+) = )?(\w+))re");
    static const std::array<std::pair<QRegularExpression, const char *>, 12> subjects = {{
        {QRegularExpression("^f?add$"), "addition"},
        {QRegularExpression("^f?sub$"), "subtraction"},
        {QRegularExpression("^f?mul$"), "multiplication"},
        {QRegularExpression("^[suf](div|rem)$"), "division"},
        {QRegularExpression("^(shl|[la]shr)$"), "shift"},
        {QRegularExpression("^[if]cmp$"), "comparison"},
        {QRegularExpression("(ext|trunc|cast)$|^(fp|[su]i|ptr|int)to"), "conversion"},
        {QRegularExpression("^getelementptr$"), "address"},
        {QRegularExpression("^load$"), "load"},
        {QRegularExpression("^store$"), "store"},
        {QRegularExpression("^(call|invoke|(must|no)?tail)$"), "call"},
        {QRegularExpression("^ret$"), "return"},
    }};
    const QString word = opcode.match(QString::fromStdString(instruction)).captured(1);
    const auto *found =
        std::ranges::find_if(subjects, [&](const auto &row) { return word.contains(row.first); });
    return found == subjects.end() ? "the instruction" : std::string("the ") + found->second;
}

std::string capitalised(std::string sentence) {
    sentence.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence.front())));
    return sentence;
}

std::vector<Spans> linesOf(const std::vector<NamedValue> &values) {
    std::vector<Spans> lines;
    lines.reserve(values.size());
    for (const NamedValue &value : values)
        lines.push_back({{value.name + " = " + value.value, true}});
    return lines;
}

} // namespace

DescribedFinding describe(const PlacedFinding &placed) {
    const Finding &finding = placed.finding;
    const Version *function =
        placed.trace ? definitionOf(*placed.trace, finding.function, placed.step) : nullptr;
    if (!function)
        return {"it " + finding.what};
    const FunctionLocals locals(*placed.trace, function->id, placed.step);
    DescribedFinding described{.instruction = locals.lineOf(finding.instruction)};
    std::string &text = described.instruction.text;
    text.erase(std::min(text.find(", !"), text.size()));
    SourceMap sources(*placed.trace);
    for (const SourceMap::LocatedInstruction &located : sources.locate(*function))
        if (located.instruction == described.instruction.target.value) {
            described.line = located.locations.front().line;
            described.file = sources.files()[located.locations.front().file].name;
        }
    described.what =
        subjectOf(text) +
        (described.line == 0 ? " in " + finding.function : " at line " + std::to_string(described.line)) +
        ' ' + finding.what;
    return described;
}

std::string summaryOf(const CheckResult &result, const Trace &trace) {
    const std::string step = result.step ? describeStep(trace, *result.step) : "the second version";
    const std::string subject = result.functions.empty()  ? "the program"
                                : result.function.empty() ? counted(result.functions.size(), "function")
                                                          : result.function;
    const std::string cause = result.cause.finding ? describe(result.cause).what : result.reason;
    const bool differs = !result.before.empty();
    switch (result.verdict) {
    case Verdict::Same:
        return "The behaviour of " + subject + " stays the same on the " +
               (result.compared == 1 ? "one input that was"
                                     : std::to_string(result.compared) + " inputs that were") +
               " tried. That is not a proof.";
    case Verdict::Undefined:
        return "Undefined behaviour: " + cause +
               (differs ? ", and " + step + " assumed that this cannot happen."
                        : ". No step was seen to make use of that, but any may.");
    case Verdict::Miscompiled:
        return capitalised(step) + " is wrong: it changes the behaviour of " + subject +
               " on an input for which that is well defined." +
               (result.cause.finding ? " Afterwards " + cause + '.' : "");
    case Verdict::Unknown:
        break;
    }
    if (differs)
        return capitalised(step) + " changes the behaviour of " + subject +
               ", which may be allowed: " + cause + '.';
    const auto same = std::ranges::count(result.functions, Verdict::Same, &CheckResult::Function::verdict);
    return capitalised(result.functions.empty() ? subject : "the function " + subject) +
           " could not be checked: " + cause + '.' +
           (same == 0 ? ""
                      : " Of the " + counted(result.functions.size(), "function") + ", " +
                            std::to_string(same) + " stayed the same.");
}

Facts factsOf(const CheckResult &result) {
    Facts facts;
    if (const DescribedFinding cause = describe(result.cause);
        result.cause.finding && !cause.instruction.text.empty()) {
        const std::string place =
            cause.line == 0
                ? ""
                : ", at " + QFileInfo(QString::fromStdString(cause.file)).fileName().toStdString() + ':' +
                      std::to_string(cause.line);
        facts.push_back(
            {"The instruction, in " + result.cause.finding.function + place, {{cause.instruction}}});
    }
    if (!result.functions.empty() && !result.arguments.empty())
        facts.push_back({"Arguments", linesOf(result.arguments)});
    if (!result.otherInputs.empty())
        facts.push_back({"Memory, and the results of calls", linesOf(result.otherInputs)});
    if (!result.before.empty())
        facts.insert(facts.end(),
                     {{"Before", {{{result.before, true}}}}, {"After", {{{result.after, true}}}}});
    for (const auto &[verdict, label] : {std::pair(Verdict::Miscompiled, "Miscompiled"),
                                         {Verdict::Undefined, "Changed where they are undefined"},
                                         {Verdict::Unknown, "Undecided"},
                                         {Verdict::Same, "The same"}}) {
        Fact functions{label};
        for (const CheckResult::Function &function : result.functions)
            if (function.verdict == verdict)
                functions.lines.push_back(
                    {{function.name, true},
                     {function.compared == 0 ? "" : " agreed on " + counted(function.compared, "input")}});
        if (result.functions.size() > 1 && !functions.lines.empty())
            facts.push_back(std::move(functions));
    }
    if (!result.notes.empty()) {
        Fact &notes = facts.emplace_back("Limits of this check");
        for (const std::string &note : result.notes)
            notes.lines.push_back({{note}});
    }
    return facts;
}

} // namespace irscope
