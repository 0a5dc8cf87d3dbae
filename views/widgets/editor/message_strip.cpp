#include "views/widgets/editor/message_strip.h"

#include "views/widgets/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace irscope {

MessageStrip::MessageStrip(const char *name, QWidget *parent)
    : QWidget(parent), label_(named(name, plainLabel())), row_(hbox({})) {
    setAutoFillBackground(true);
    label_->setWordWrap(true);
    row_->addStretch();
    layOutPane(*this, {label_, row_}, 4, {8, 5, 8, 5});
    hide();
}

void MessageStrip::showNotice(const CodeDocument::Notice &notice, const QColor &background,
                              const QColor &text) {
    constexpr int longest = 700;
    setFont(QApplication::font());
    QPalette colours = QApplication::palette();
    colours.setColor(QPalette::Window, background);
    colours.setColor(QPalette::WindowText, text);
    setPalette(colours);
    label_->setText(withEllipsis(notice.text, longest));
    for (QWidget *button : std::exchange(buttons_, {})) {
        button->hide();
        button->deleteLater(); // Its signal may have called this.
    }
    for (const auto &[title, act] : notice.choices) {
        auto *button = new QPushButton(title, this);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, this, act);
        row_->insertWidget(row_->count() - 1, buttons_.emplace_back(button));
        button->show();
    }
    setVisible(!notice.text.isEmpty());
}

void MessageStrip::mousePressEvent(QMouseEvent *) {
    if (clicked)
        clicked();
}

} // namespace irscope
