#include "views/shell/banner.h"

#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QAction>
#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace irscope {

Banner::Banner(const Appearance &appearance)
    : appearance_(appearance), text_(new QPlainTextEdit), remedy_(named("remedy", new QPushButton)) {
    setAutoFillBackground(true);
    text_->setReadOnly(true);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setTabChangesFocus(true);
    text_->setAccessibleName(tr("Message"));
    remedy_->hide();
    auto *close = new QAction(icon("close"), tr("Close the message"), this);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->addWidget(text_, 1);
    remedy_->setFocusPolicy(Qt::TabFocus);
    layout->addWidget(remedy_, 0, Qt::AlignTop);
    layout->addWidget(buttonFor(close), 0, Qt::AlignTop);
    connect(close, &QAction::triggered, this, &QWidget::hide);
    connect(remedy_, &QPushButton::clicked, this, [this] {
        const std::function<void()> act = act_; // Copied, because the callback may show another message.
        act();
    });
    connect(&appearance, &Appearance::changed, this, &Banner::restyle);
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](QSizeF lines) {
                text_->setFixedHeight(
                    std::clamp(int(lines.height()), 1, 8) * (text_->fontMetrics().lineSpacing() + 1) + 10);
            });
    hide();
}

void Banner::setRemedy(Button remedy) {
    act_ = std::move(remedy.act);
    remedy_->setText(remedy.text);
    remedy_->setVisible(act_ != nullptr);
}

void Banner::showMessage(Kind kind, const QString &message, Button remedy) {
    kind_ = kind;
    setRemedy(std::move(remedy));
    restyle();
    show();
    text_->setPlainText((kind == Kind::Error ? tr("Error: ") : tr("Note: ")) + message);
}

QString Banner::message() const {
    return isHidden() ? QString() : text_->toPlainText();
}

void Banner::restyle() {
    const Theme &theme = appearance_.theme();
    QPalette colours;
    for (const auto role : {QPalette::Window, QPalette::Base})
        colours.setColor(role, theme.tint(kind_ == Kind::Error ? theme.removed : theme.changed, 0.18F));
    setPalette(colours);
    text_->setFont(codeFont(appearance_.codePixels())); // A parse error's caret must line up with its column.
}

} // namespace irscope
