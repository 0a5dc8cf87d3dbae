#include "views/widgets/facts_view.h"

#include "views/widgets/go_to_value.h"
#include "views/widgets/widgets.h"

namespace irscope {

FactsView::FactsView(Selection &selection, const Appearance &appearance) : appearance_(appearance) {
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::TabFocus); // After a click, the view still gets the keys that move the selection.
    setOpenLinks(false);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(9);
    connect(&appearance, &Appearance::changed, this, &FactsView::render);
    connect(&selection, &Selection::traceReplaced, this, [this] { setFacts({}); });
    connect(this, &QTextBrowser::anchorClicked, this, [this, &selection](const QUrl &url) {
        const std::size_t index = url.path().toUInt();
        if (index >= links_.size())
            return;
        // A copy, since the selection replaces the links.
        const History::ValueState target = links_[index];
        if (target.step == selection.step() && target.global == selection.function())
            selection.focus(target.block, target.value);
        else
            goToValue(selection, target.step, target.global, target.block, target.value);
    });
}

void FactsView::setFacts(Facts facts, const QString &note) {
    facts_ = std::move(facts);
    note_ = note;
    render();
}

QString FactsView::htmlOf(const Span &span) {
    constexpr std::size_t longest = 600;
    const QString text =
        withEllipsis(appearance_.nameOf(std::string_view(span.text).substr(0, 16 * longest)), longest);
    QString html = span.isCode ? codeHtml(text) : text.toHtmlEscaped();
    if (span.target.global == ValueId::None)
        return html;
    links_.push_back(span.target);
    return linkHtml(QStringLiteral("go:%1").arg(links_.size() - 1), html, appearance_.theme().accent);
}

void FactsView::render() {
    links_.clear();
    QString html;
    const auto addDim = [&](const QString &text) {
        html += QStringLiteral("<p style='margin:%1px 0 0 0; color:%2'>")
                    .arg(html.isEmpty() ? 0 : 9)
                    .arg(appearance_.theme().dimText.name()) +
                text.toHtmlEscaped() + "</p>";
    };
    for (const Fact &fact : facts_) {
        addDim(appearance_.nameOf(fact.label));
        for (const Spans &line : fact.lines) {
            html += "<p style='margin:2px 0 0 0'>";
            for (const Span &span : line)
                html += htmlOf(span);
            html += "</p>";
        }
    }
    if (!note_.isEmpty())
        addDim(note_);
    if (std::exchange(html_, html) != html)
        setHtml(html);
}

QString codeHtml(const QString &text) {
    return QStringLiteral("<span style=\"font-family:'%1'; font-size:%2px\">%3</span>")
        .arg(codeFont(11).family(), QString::number(QFontInfo(QFont()).pixelSize() - 1),
             text.toHtmlEscaped());
}

} // namespace irscope
