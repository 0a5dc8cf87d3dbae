#include "views/tabs/result/result_notes.h"

#include "analysis/explain/cost_totals.h"
#include "analysis/explain/remarks.h"
#include "demangle/readable_names.h"
#include "render/theme.h"

#include <filesystem>

namespace irscope {
namespace {

constexpr int mostInTooltip = 10;

std::string normalised(const std::filesystem::path &path) {
    return path.lexically_normal();
}

void addToTooltip(LineNote &note, const QString &text) {
    const qsizetype count = note.tooltip.count('\n');
    if (count < mostInTooltip && !note.tooltip.contains(text + '\n'))
        note.tooltip += text + '\n';
    else if (count == mostInTooltip)
        note.tooltip += QObject::tr("The Remarks pane has more.\n");
}

LineNote noteOf(const FunctionCost &function) {
    return {function.bytes < 0 ? QString() : QObject::tr("%L1 bytes").arg(function.bytes),
            function.stackBytes < 0
                ? QString()
                : QObject::tr("Stack: %L1 bytes\nSpills: %L2\nReloads: %L3\nRegisters: %L4")
                      .arg(function.stackBytes)
                      .arg(function.spills)
                      .arg(function.reloads)
                      .arg(function.registers)};
}

LineNote noteOf(const LoopCost &loop, const FunctionCost &function) {
    return {loop.cycles < 0
                ? QString()
                : QObject::tr("≈%1 cycles: %2")
                      .arg(QString::fromStdString(formatAmount(loop.cycles)), displayName(loop.bottleneck)),
            QObject::tr("By llvm-mca for %1, %2")
                .arg(displayName(function.processor), displayName(describe(loop)))};
}

} // namespace

SourceNotes sourceNotesOf(const Trace &trace, StepIndex last, bool shortNames) {
    SourceNotes notes;
    std::map<TextId, QHash<int, LineNote> *> files;
    const auto noteAt = [&](const SourcePosition &position) -> LineNote & {
        QHash<int, LineNote> *&file = files[position.path];
        return (*(file = file ? file : &notes[normalised(trace[position.path])]))[int(position.line)];
    };
    const auto textOf = [&](const std::string &text) {
        return displayName(shortNames ? readableName(text) : text);
    };
    for (const LoopVerdict &verdict : loopVerdictsOf(trace, last)) {
        if (verdict.isVectorised || verdict.remark->position.line == 0)
            continue;
        LineNote &note = noteAt(verdict.remark->position);
        note.isMissed = true;
        note.text = QObject::tr("not vectorised: %1").arg(textOf(verdict.reasons.front()));
        note.brief = QObject::tr("scalar");
        for (const std::string &reason : verdict.reasons)
            addToTooltip(note, QObject::tr("Not vectorised in %1: %2")
                                   .arg(textOf(verdict.remark->function), textOf(reason)));
    }
    DistinctRemarks remarks;
    remarks.extend(trace, last);
    for (const Remark::Kind kind : {Remark::Kind::Missed, Remark::Kind::Passed})
        for (const auto &[step, remark, count] : remarks.all()) {
            if (remark->kind != kind || remark->position.line == 0 || remark->name == "MissedDetails")
                continue;
            LineNote &note = noteAt(remark->position);
            note.isMissed |= kind == Remark::Kind::Missed;
            if (note.tooltip.count('\n') <= mostInTooltip)
                addToTooltip(note, (kind == Remark::Kind::Missed ? QObject::tr("Missed by %1: %2")
                                                                 : QObject::tr("Done by %1: %2"))
                                       .arg(displayName(trace[remark->pass]),
                                            textOf(messageWithLines(trace, *remark))));
            // A line can have several loops, also through inlining.
            if (remark->name == "Vectorized" && note.text.startsWith(QObject::tr("not "))) {
                note.text.prepend(QObject::tr("one loop is "));
                note.brief = QObject::tr("partly scalar");
            }
        }
    return notes;
}

QHash<int, LineNote> notesIn(const SourceNotes &notes, const SourceFile &file) {
    const auto found = notes.find(normalised(std::filesystem::path(file.directory) / file.name));
    return found == notes.end() ? QHash<int, LineNote>() : found->second;
}

QHash<int, LineNote> costNotesOf(const Trace &trace, const LinkedCode &assembly, const Costs &costs) {
    QHash<int, LineNote> notes;
    const FunctionCost *function = nullptr;
    for (int index = 0; index < std::ssize(assembly.lines); ++index) {
        const LinkedLine &linked = assembly.lines[index];
        if (linked.line.kind == LineKind::Header)
            function = findFunction(costs, trace.nameAt(linked.function, lastStep));
        if (linked.line.kind == LineKind::Header && function)
            notes[index] = noteOf(*function);
        if (linked.line.kind == LineKind::Label && function)
            for (const LoopCost &loop : function->loops)
                if (linked.line.text.starts_with(loop.header + ':'))
                    notes[index] = noteOf(loop, *function);
    }
    return notes;
}

} // namespace irscope
