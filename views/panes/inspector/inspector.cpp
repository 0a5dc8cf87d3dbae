#include "views/panes/inspector/inspector.h"

#include "views/panes/inspector/step_details.h"
#include "views/widgets/icons.h"
#include "views/widgets/style.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace irscope {
namespace {

constexpr int detailsTab = 0;
constexpr int outputTab = 1;
constexpr std::size_t longestOutput = 1'000'000;

std::string_view outputOf(const Selection &selection) {
    const bool onStep = selection.trace().hasInput() && !selection.isWholeRun();
    return onStep ? selection.trace().outputOf(selection.step()).output : std::string_view();
}

int columnsOf(std::string_view text) {
    std::size_t longest = 0;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find('\n', begin), text.size());
        longest = std::max(longest, end - begin);
        begin = end + 1;
    }
    return int(longest);
}

} // namespace

Inspector::Inspector(const Document &document, Selection &selection, const Appearance &appearance,
                     const QList<QAction *> &actions)
    : selection_(selection), appearance_(appearance), tabs_(new QTabBar), stack_(new QStackedWidget),
      output_(new QPlainTextEdit), pages_(new QTabWidget) {
    setNames(*tabs_, "inspectorTabs", tr("Inspector's pages"));
    tabs_->addTab(tr("Inspector"));
    tabs_->addTab(tr("Output"));
    tabs_->setTabVisible(outputTab, false);
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setFocusPolicy(Qt::TabFocus);
    setNames(*output_, "stepOutput", tr("The step's output"));
    output_->setReadOnly(true);
    output_->setFrameShape(QFrame::NoFrame);
    output_->document()->setDocumentMargin(7);
    output_->setTabChangesFocus(true);

    QAction *close = named("closeInspectorPage", new QAction(icon("close"), tr("Close this page"), this));
    pages_->setDocumentMode(true);
    pages_->setFocusPolicy(Qt::NoFocus);
    pages_->setCornerWidget(buttonFor(close));
    pages_->hide();
    auto *details = new StepDetails(document, selection, appearance, actions);
    auto *halves = new QSplitter(Qt::Vertical);
    halves->setChildrenCollapsible(false);
    halves->addWidget(details);
    halves->addWidget(pages_);
    halves->setSizes({4000, 5000});
    stack_->addWidget(halves);
    stack_->addWidget(output_);
    layOutPane(*this, {tabs_, makeDivider(), {stack_, 1}}, 0, {});

    connect(close, &QAction::triggered, this, [this] {
        isPageOpened_ = false;
        isPageClosed_ = true;
        showPages();
    });
    connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
        prefersOutput_ = tab == outputTab;
        showOutput();
    });
    connect(details, &StepDetails::outputRequested, this, [this] { tabs_->setCurrentIndex(outputTab); });
    connect(&document, &Document::opened, this, [this] { prefersOutput_ = true; });
    connect(&selection, &Selection::locationChanged, this, &Inspector::showStep);
    connect(&document, &Document::finished, this, &Inspector::showStep); // A crash's output arrives last.
    connect(&appearance, &Appearance::changed, this, &Inspector::showOutput);
    connect(&selection, &Selection::focusChanged, this, [this] {
        isPageClosed_ = false;
        showPages();
    });
}

void Inspector::addPage(const QString &name, const QString &title, QWidget *page) {
    pageNames_ << name;
    pages_->addTab(page, title);
}

QList<std::pair<QString, QString>> Inspector::pageTitles() const {
    QList<std::pair<QString, QString>> titles;
    for (int page = 0; page < pages_->count(); ++page)
        titles.emplace_back(pageNames_[page], pages_->tabText(page));
    return titles;
}

bool Inspector::showPage(const QString &name) {
    const int page = int(pageNames_.indexOf(name));
    if (page < 0)
        return false;
    pages_->setCurrentIndex(page);
    isPageOpened_ = true;
    showDetails();
    showPages();
    return true;
}

void Inspector::showDetails() {
    tabs_->setCurrentIndex(detailsTab);
}

void Inspector::showPages() {
    const bool hasFocus = selection_.value() != ValueId::None || selection_.block() != ValueId::None;
    pages_->setVisible(pages_->count() > 0 && (isPageOpened_ || (hasFocus && !isPageClosed_)));
}

void Inspector::showStep() {
    const bool isLong = !StepDetails::holds(outputOf(selection_));
    const bool prefersOutput = prefersOutput_; // Only the user's own changes of tab count.
    tabs_->setTabVisible(outputTab, isLong);
    if (const int tab = isLong && prefersOutput ? outputTab : detailsTab; tab != tabs_->currentIndex())
        tabs_->setCurrentIndex(tab);
    else
        showOutput();
    prefersOutput_ = prefersOutput;
    showPages();
}

void Inspector::showOutput() {
    const bool isShown = tabs_->currentIndex() == outputTab;
    stack_->setCurrentIndex(tabs_->currentIndex());
    if (!isVisible())
        return;
    const std::string_view whole = isShown ? outputOf(selection_) : std::string_view();
    const std::string_view part = whole.substr(0, longestOutput);
    QString text = StepDetails::textOf(part, appearance_);
    if (part.size() < whole.size())
        text += tr("\n… irscope-cli steps prints the rest");
    output_->setFont(codeFont(appearance_.codePixels()));
    if (text != output_->toPlainText())
        output_->setPlainText(text);
    constexpr int margins = 32;
    const double column = QFontMetricsF(output_->font()).horizontalAdvance('0');
    emit widthRequested(isShown ? int(columnsOf(part) * column) + margins : 0);
}

void Inspector::showEvent(QShowEvent *) {
    QMetaObject::invokeMethod(this, &Inspector::showOutput, Qt::QueuedConnection); // After the docks' layout.
}

} // namespace irscope
