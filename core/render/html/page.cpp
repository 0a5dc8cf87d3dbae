#include "render/html/page.h"

#include "analysis/cfg/contract.h"
#include "analysis/diff/added_locations.h"
#include "analysis/diff/hiding.h"
#include "analysis/diff/structure.h"
#include "analysis/resources/diff.h"
#include "analysis/resources/scope.h"
#include "analysis/resources/warnings.h"
#include "analysis/runs/run_diff.h"
#include "layout/layered.h"
#include "render/cfg/picture.h"
#include "render/html/diff_table.h"
#include "render/html/pictures.h"
#include "render/memory/picture.h"
#include "render/resources/picture.h"

#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int maxRemarks = 20;
/// A wider picture scrolls, since its text would be too small if it shrank to the page.
constexpr double widestToShrink = 1800;

QString paragraph(const QString &html, const char *kind = nullptr) {
    return html.isEmpty() ? html
                          : (kind ? QStringLiteral("<p class=%1>").arg(kind) : "<p>") + html + "</p>\n";
}

/// Converts plain text to HTML. An empty line separates paragraphs, and backticks mark code.
QString proseOf(const std::string &text) {
    static const QRegularExpression gap("\n\\s*\n");
    static const QRegularExpression code("`([^`\n]+)`");
    QString html;
    for (const QString &part : QString::fromStdString(text).remove('\r').split(gap))
        html += paragraph(part.trimmed().toHtmlEscaped().replace(code, "<code>\\1</code>"));
    return html;
}

class SectionWriter {
public:
    SectionWriter(const HtmlReport &report, ReportSection section, const GraphvizLayout &graphviz,
                  HtmlPictures &pictures, HideOptions hidden)
        : report_(report), section_(std::move(section)), trace_(*report.trace), graphviz_(graphviz),
          pictures_(pictures) {
        if (section_.againstBaseline)
            matchRuns();
        comparison_ = match_ ? match_->compare(section_.function)
                             : compare(trace_, section_.function, section_.base, section_.step);
        highlight_ = section_.highlight(comparison_);
        comparison_ = withoutHidden(comparison_, hidden);
    }

    QString write(std::size_t id, qsizetype maxLength) {
        QString html = QStringLiteral("<section id=\"%1\"><header><h2>").arg(id) + escaped(section_.title) +
                       "</h2>\n" + proseOf(section_.text) + paragraph(escaped(section_.caveat), "notice") +
                       paragraph(locationLine(), "place") + "</header><div class=views tabindex=0>";
        for (const ViewKind view : section_.views)
            html += view == ViewKind::ControlFlow ? controlFlow()
                    : view == ViewKind::Resources ? resources()
                    : view == ViewKind::Memory    ? memory()
                                                  : text(maxLength);
        return html + remarks() + "</div></section>\n";
    }

private:
    /// Matches the run with the baseline. They can be compared only at their results or where they diverge.
    void matchRuns() {
        const auto baseline = [&] {
            return snapshotOf(*report_.baseline, section_.base, section_.againstFunction);
        };
        const ValueId subject = section_.againstFunction.empty() ? ValueId::None : section_.function;
        if (section_.step != report_.result) {
            const RunDiff diff = compareRuns(baseline(), {trace_, report_.result, subject});
            if (const RunDiff::FunctionDiff *entry = diff.find(section_.function);
                entry && entry->divergence && entry->divergence->step == section_.step)
                section_.base = entry->divergence->baselineStep;
            else
                section_.step = report_.result;
        }
        match_.emplace(baseline(), TraceSnapshot{trace_, section_.step, subject});
    }

    [[nodiscard]] FunctionAt before() const {
        return match_ ? FunctionAt{*report_.baseline, section_.base, match_->idBefore(section_.function)}
                      : FunctionAt{trace_, section_.base, section_.function};
    }
    [[nodiscard]] FunctionAt after() const { return {trace_, section_.step, section_.function}; }

    [[nodiscard]] QString titleOf(bool isAfter) const {
        const FunctionAt side = isAfter ? after() : before();
        const QString step = side.step == StepIndex::Input
                                 ? "the input"
                                 : QStringLiteral("step %1 (%2)")
                                       .arg(number(side.step))
                                       .arg(escaped(side.trace[side.trace[side.step].start.pass]));
        return !match_ ? step : (isAfter ? "this run at " : "the baseline at ") + step;
    }

    [[nodiscard]] QString locationLine() const {
        const Version *version = trace_.versionNear(section_.function, section_.step);
        QString html = !version ? "[module]"
                                : escaped(version->demangled == TextId::Empty
                                              ? trace_.nameAt(section_.function, section_.step)
                                              : trace_[version->demangled]);
        const bool isOneStep =
            !match_ && (section_.base == section_.step || next(section_.base) == section_.step);
        html += " · " + (isOneStep ? titleOf(true) : "from " + titleOf(false) + " to " + titleOf(true));
        const Comparison::Counts &counts = comparison_.counts;
        for (const auto &[mark, count, word] : {std::tuple(LineChange::Added, counts.added, "added"),
                                                {LineChange::Removed, counts.removed, "removed"},
                                                {LineChange::Changed, counts.changed, "changed"},
                                                {LineChange::MovedTo, counts.moved, "moved"}})
            if (count > 0)
                html += QStringLiteral(" <span class=%1>%2 %3 %1</span>")
                            .arg(word, QString(signOf(mark)).toHtmlEscaped(), QString::number(count));
        return html;
    }

    [[nodiscard]] QString text(qsizetype maxLength) const {
        if (comparison_.entries.empty())
            return paragraph("The function does not exist at this step.");
        return diffTable(comparison_, highlight_, titleOf(false), titleOf(true), maxLength);
    }

    /// Returns a `<figure>`. If it is the section's first view, the page scrolls to `interest`.
    QString figure(const QString &caption, Size size, const Rect &interest,
                   const std::function<Drawing(const Theme &)> &draw) {
        return QStringLiteral(R"(<figure class="%1" data-x="%2" data-y="%3"><figcaption>%4</figcaption>)")
                   .arg(size.width <= widestToShrink ? "fits" : "wide")
                   .arg((interest.x + interest.width / 2) / std::max(size.width, 1.0))
                   .arg(interest.y / std::max(size.height, 1.0))
                   .arg(caption) +
               pictures_.add(draw) + "</figure>\n";
    }

    QString controlFlow() {
        CfgDiff cfg = cfgOf(comparison_, CfgSide::Merged);
        if (cfg.blocks.empty())
            return section_.views.size() > 1
                       ? QString()
                       : paragraph("There is no function with a body here, so there is no control flow.");
        const std::size_t blocks = cfg.blocks.size();
        if (blocks > (section_.isOneOfManySteps ? mostBlocksToRepeat : maxBlocksOnPage)) {
            const auto stays = [](const auto &part) {
                return part.changeKind != ChangeKind::Added && part.changeKind != ChangeKind::Removed;
            };
            if (section_.isOneOfManySteps && std::ranges::all_of(cfg.blocks, stays) &&
                std::ranges::all_of(cfg.edges, stays))
                return paragraph(
                    QStringLiteral("The graph of %1 blocks has the shape that it had before this step.")
                        .arg(blocks));
            cfg = contract(cfg, farFromChanges(cfg));
        }
        const bool isGathered = cfg.blocks.size() < blocks;
        // The blocks before and after together may be too many, where those after are not.
        const bool showsResult = cfg.blocks.size() > maxBlocksOnPage && !section_.isOneOfManySteps;
        if (showsResult)
            cfg = cfgOf(comparison_, CfgSide::After);
        const std::size_t limit = section_.isOneOfManySteps ? maxBlocksOnPage / 2 : maxBlocksOnPage;
        if (cfg.blocks.empty() || cfg.blocks.size() > limit)
            return paragraph(
                QStringLiteral("The graph of %1 blocks is left out: the limit is %2.").arg(blocks).arg(limit),
                "notice");
        // The table above has the code already.
        if (section_.isOneOfManySteps && cfg.blocks.size() > mostBlocksToRepeat)
            for (CfgBlock &block : cfg.blocks)
                block.lines.clear();
        const Geometry geometry = layOut(measure(cfg));
        const int selected = cfg.find(highlight_.block);
        const auto changed = std::ranges::find_if(
            cfg.blocks, [](const CfgBlock &block) { return block.changeKind != ChangeKind::Same; });
        return figure(
            showsResult  ? "Control flow afterwards"
            : isGathered ? "Control flow, with the blocks far from any change gathered"
                         : "Control flow",
            geometry.size,
            geometry.nodes[selected >= 0                 ? selected
                           : changed == cfg.blocks.end() ? 0
                                                         : changed - cfg.blocks.begin()],
            [&](const Theme &theme) { return drawingOf(cfg, geometry, theme, selected, highlight_.value); });
    }

    QString resources() {
        ResourceGraphCache states(trace_);
        const ResourceGraph whole = match_ ? merge(ResourceGraphCache(*report_.baseline).at(section_.base),
                                                   states.at(section_.step), *match_)
                                    : section_.base == section_.step
                                        ? states.at(section_.step)
                                        : merge(states.at(section_.base), states.at(section_.step));
        const ResourceGraph graph = isSmall(whole) ? whole : neighbourhood(whole, section_.function);
        if (graph.nodes.empty())
            return paragraph("The module has no functions and no resources at this step.");
        QString html;
        for (const ResourceWarning &warning :
             ResourceWarnings(states).between(match_ ? StepIndex::Input : section_.base, section_.step))
            html += paragraph(QStringLiteral("Warning, step %1: ").arg(number(warning.step)) +
                                  escaped(warning.message),
                              "notice");
        const Result<Geometry> geometry = graphviz_(measure(graph));
        if (!geometry)
            return html +
                   paragraph("The graph is left out: " + escaped(geometry.failure().message), "notice");
        return html + figure("Resources", geometry->size, {},
                             [&](const Theme &theme) { return drawingOf(graph, *geometry, theme); });
    }

    QString memory() {
        const std::string why = section_.function == ValueId::None
                                    ? "no function is chosen"
                                    : whyNoMemoryInfo(after(), report_.capabilities);
        if (!why.empty())
            return paragraph("No buffers to show: " + escaped(why) + '.');
        const MemoryChart chart = chartOf(whyNoMemoryInfo(before()).empty() ? before() : after(), after());
        if (chart.buffers.empty())
            return paragraph("The function has no buffers at this step.");
        return figure("Buffers and their lifetimes", {}, {},
                      [&](const Theme &theme) { return drawingOf({&chart, 1}, theme); });
    }

    [[nodiscard]] QString remarks() const {
        QString html;
        if (match_ || next(section_.base) != section_.step)
            return html;
        int count = 0;
        for (const Remark &remark : trace_.outputOf(section_.step).remarks)
            if (!remark.fromLlvm &&
                (section_.function == ValueId::None || remark.functionId == section_.function) &&
                ++count <= maxRemarks)
                html += paragraph("Remark: " + escaped(remark.message));
        return count <= maxRemarks ? html
                                   : html + paragraph(QStringLiteral("And %1 more.").arg(count - maxRemarks));
    }

    const HtmlReport &report_;
    ReportSection section_;
    const Trace &trace_;
    const GraphvizLayout &graphviz_;
    HtmlPictures &pictures_;
    std::optional<StructureMatch> match_;
    Comparison comparison_;
    ReportSection::Highlight highlight_;
};

} // namespace

Result<std::string> pageOf(const HtmlReport &report, const GraphvizLayout &graphviz,
                           const std::function<bool(std::size_t)> &goOn) {
    const auto tooLarge = [&](std::size_t section) {
        return Failure{report.title + ": the page would be larger than " +
                       std::to_string(maxPageBytes >> 20) + " MiB, which is the limit, by part " +
                       std::to_string(section) + " of " + std::to_string(report.sections.size()) +
                       ". Take fewer steps, or pin notes to those that matter and export the tour."};
    };
    // The user did not ask for such locations, and they would be on every line.
    const HideOptions hidden{.metadata = onlyTracksLocations(*report.trace)};
    HtmlPictures pictures;
    QString sections;
    for (std::size_t i = 0; i < report.sections.size(); ++i) {
        sections += SectionWriter(report, report.sections[i], graphviz, pictures, hidden)
                        .write(i + 1, qsizetype{maxPageBytes} - sections.size());
        if (goOn && !goOn(i + 1))
            return Failure{"the export was cancelled"};
        if (sections.size() > qsizetype{maxPageBytes})
            return tooLarge(i + 1);
    }
    std::string page = wrapInPage(report, sections, pictures).toStdString();
    if (page.size() > maxPageBytes)
        return tooLarge(report.sections.size());
    return page;
}

} // namespace irscope
