#include "browser.h"

#include "support/programs.h"

#include <QJsonDocument>
#include <QUrl>

#include <unistd.h>

namespace irscope::test {

Browser::Browser() {
    QStringList arguments = {"--headless",
                             "--disable-gpu",
                             "--disable-quic",
                             "--no-first-run",
                             "--disable-background-networking",
                             "--disable-component-update",
                             "--disable-sync",
                             "--remote-debugging-pipe",
                             "--window-size=1280,720",
                             "--user-data-dir=" + scratch("chromium")};
    if (geteuid() == 0)
        arguments << "--no-sandbox"; // It will not start as root otherwise.
    // It reads commands from descriptor 3, and answers on 4.
    process_.start("sh", QStringList{"-c", R"(exec chromium "$@" 3<&0 4>&1 >&2)", "sh"} + arguments);
    const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}}).value("targetId");
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})
                   .value("sessionId")
                   .toString();
    for (const char *domain : {"Page", "Network", "Runtime", "Log"})
        call(domain + QString(".enable"));
}

Browser::~Browser() {
    process_.closeWriteChannel();
    process_.waitForFinished();
}

QJsonObject Browser::receive() {
    while (!arrived_.contains('\0')) {
        if (!process_.waitForReadyRead(240'000))
            qFatal("Chromium does not answer: %s", process_.readAllStandardError().constData());
        arrived_ += process_.readAllStandardOutput();
    }
    const qsizetype end = arrived_.indexOf('\0');
    const QByteArray text = arrived_.first(end);
    arrived_.remove(0, end + 1);
    const QJsonDocument message = QJsonDocument::fromJson(text);
    const QString event = message["method"].toString();
    hasLoaded_ |= event == "Page.loadEventFired";
    if (event == "Network.requestWillBeSent")
        requests << message["params"]["request"]["url"].toString();
    if (event == "Runtime.exceptionThrown" || event == "Page.javascriptDialogOpening" ||
        message["params"]["entry"]["level"] == "error")
        complaints << text;
    return message.object();
}

QJsonObject Browser::call(const QString &method, const QJsonObject &parameters) {
    QJsonObject request{{"id", ++lastId_}, {"method", method}, {"params", parameters}};
    if (!session_.isEmpty())
        request["sessionId"] = session_;
    process_.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
    QJsonObject answer;
    while (answer.value("id") != lastId_)
        answer = receive();
    if (answer.contains("error"))
        qFatal("%s: %s", qPrintable(method), QJsonDocument(answer).toJson().constData());
    return answer.value("result").toObject();
}

void Browser::open(const QString &path, const QString &fragment) {
    // By way of a blank page, since a move within one page loads nothing.
    for (const QString &url :
         {QString("about:blank"), QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded) + fragment}) {
        requests.clear();
        hasLoaded_ = false;
        call("Page.navigate", {{"url", url}});
        while (!hasLoaded_)
            receive();
    }
}

QJsonValue Browser::operator()(const QString &expression) {
    const QJsonObject answer =
        call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}});
    if (answer.contains("exceptionDetails"))
        complaints << QJsonDocument(answer).toJson();
    return answer["result"]["value"];
}

void Browser::press(const QString &key) {
    for (const char *type : {"keyDown", "keyUp"})
        call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
}

void Browser::click(const QString &selector) {
    const QJsonValue box =
        (*this)("document.querySelector('" + selector + "').getBoundingClientRect().toJSON()");
    for (const char *type : {"mousePressed", "mouseReleased"})
        call("Input.dispatchMouseEvent", {{"type", type},
                                          {"x", box["x"].toDouble() + 5},
                                          {"y", box["y"].toDouble() + 5},
                                          {"button", "left"},
                                          {"clickCount", 1}});
}

} // namespace irscope::test
