#include "views/tabs/text/code_tooltip.h"

#include "base/text.h"
#include "render/text/code.h"

#include <QStringList>

namespace irscope {
namespace {

/// Returns the metadata node or attribute group at a column, found by its printed number.
AnnotationId annotationAt(const Cell &cell, int column, const Trace &trace) {
    const std::string_view text = cell.line->text;
    for (const Token &token : tokenize(*cell.line)) {
        if (token.kind != Token::Kind::Metadata || token.begin < cell.begin)
            continue;
        const int begin = columnsOf(text.substr(cell.begin, token.begin - cell.begin));
        bool isNumber = false;
        const uint printed = QByteArrayView(text.substr(token.begin + 1, token.length - 1)).toUInt(&isNumber);
        if (!isNumber || column < begin || column >= begin + int(token.length))
            continue;
        for (std::uint32_t id = 1; id < trace.annotationCount(); ++id)
            if (const Annotation &one = trace[AnnotationId{id}];
                one.number == printed && one.isAttributes == (text[token.begin] == '#'))
                return AnnotationId{id};
    }
    return AnnotationId::None;
}

} // namespace

QString codeTooltip(const Cell &cell, int column, const Comparison &shown, const Selection &selection,
                    const Appearance &appearance) {
    const ComparisonSide side = cell.isAfter ? selection.after() : selection.before();
    const Trace &trace = selection.trace();
    const Reference *reference = referenceAt(cell, column);
    const bool isAnnotation = reference && reference->kind == Placeholder::Kind::Annotation;
    // A line from the baseline uses this trace's ids, but prints the baseline's metadata numbers.
    const AnnotationId annotation = &side.trace != &trace ? annotationAt(cell, column, side.trace)
                                    : isAnnotation        ? AnnotationId{reference->id}
                                                          : AnnotationId::None;
    if (annotation != AnnotationId::None)
        return appearance.nameOf(annotationLine(side.trace, annotation, side.step).text);

    QStringList lines;
    const std::string about = tooltipAt(*cell.line, offsetAt(cell, column), appearance.explains());
    for (std::string_view rest = about; !rest.empty();)
        lines << displayName(takeThrough(rest, '\n'));
    if (!reference || isAnnotation)
        return lines.join('\n');

    const StepIndex step = &side.trace == &trace ? side.step : selection.step();
    const ValueId id{reference->id};
    const Version *version = trace.versionNear(id, step);
    const Listing global = version && version->blocks.empty()
                               ? readable(listGlobal(trace, id, step), appearance.readable())
                               : Listing();
    QStringList definition;
    for (const Line &line : (version ? global : cell.isAfter ? shown.after : shown.before).lines)
        if (line.value == id && &line != cell.line)
            definition << displayName(flattened(line.text));
    return (version ? lines + definition : definition + lines).join('\n');
}

} // namespace irscope
