/// A strip above the views for an error or a warning. It never blocks the window.
#pragma once

#include "views/widgets/appearance.h"

#include <QFrame>

#include <functional>

class QPlainTextEdit;
class QPushButton;

namespace irscope {

class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Warning, Error };

    /// An optional button that offers a fix for the reported problem.
    struct Button {
        QString text;
        std::function<void()> act;
    };

    explicit Banner(const Appearance &appearance);

    void showMessage(Kind kind, const QString &message, Button remedy = {});
    void setRemedy(Button remedy);
    /// Returns the message, or an empty string while the banner is hidden.
    [[nodiscard]] QString message() const;

private:
    void restyle();

    const Appearance &appearance_;
    Kind kind_ = Kind::Warning;
    QPlainTextEdit *text_;
    QPushButton *remedy_;
    std::function<void()> act_;
};

} // namespace irscope
