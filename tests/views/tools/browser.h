/// Headless Chromium, worked through its DevTools pipe with real key and mouse events.
#pragma once

#include <QJsonObject>
#include <QProcess>

namespace irscope::test {

class Browser {
public:
    Browser();
    ~Browser();

    /// Returns once the page has loaded.
    void open(const QString &path, const QString &fragment = {});
    /// The value of a JavaScript expression.
    QJsonValue operator()(const QString &expression);
    void press(const QString &key);
    void click(const QString &selector);
    QJsonObject call(const QString &method, const QJsonObject &parameters = {});

    QStringList requests;   ///< Since `open`.
    QStringList complaints; ///< Exceptions, dialogs and the console's errors.

private:
    QJsonObject receive();

    QProcess process_;
    QByteArray arrived_;
    QString session_;
    int lastId_ = 0;
    bool hasLoaded_ = false;
};

} // namespace irscope::test
