/// Shows facts as text. A click on a value selects it, at the step that the link names.
#pragma once

#include "analysis/explain/facts.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QTextBrowser>

namespace irscope {

class FactsView : public QTextBrowser {
public:
    FactsView(Selection &selection, const Appearance &appearance);

    /// `note` is a dim sentence below the facts.
    void setFacts(Facts facts, const QString &note = {});

private:
    void render();
    [[nodiscard]] QString htmlOf(const Span &span);

    const Appearance &appearance_;
    Facts facts_;
    QString note_;
    QString html_;
    std::vector<History::ValueState> links_;
};

/// Returns HTML that shows the text in the font of code, at the size of the text around it.
[[nodiscard]] QString codeHtml(const QString &text);

} // namespace irscope
