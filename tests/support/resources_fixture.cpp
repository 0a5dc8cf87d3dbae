#include "support/resources_fixture.h"

#include <QJsonDocument>

namespace irscope::test {
namespace {

template <class Spell>
QStringList spellAll(const QJsonValue &array, Spell spell) {
    QStringList sentences;
    for (const auto &element : array.toArray())
        if (const QString sentence = spell(element.toObject()); !sentence.isEmpty())
            sentences << sentence;
    sentences.sort();
    return sentences;
}

QString placeOf(const QJsonObject &object) {
    return object["binding"].isNull()
               ? QString()
               : QStringLiteral(" %1,%2").arg(object["set"].toInt()).arg(object["binding"].toInt());
}

} // namespace

Resources::Resources(const QStringList &arguments) {
    const Outcome outcome = cli(QStringList{"graph", "--kind", "resources", "--format", "json"} + arguments);
    if (outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    json = QJsonDocument::fromJson(outcome.out).object();
}

QStringList Resources::bindings() const {
    return spellAll(json["resources"],
                    [](const QJsonObject &one) { return one["name"].toString() + placeOf(one); });
}

QStringList Resources::edges(const QString &status) const {
    const auto nameOf = [&](const QJsonValue &id) {
        const QJsonObject node = json["nodes"][id.toInt()].toObject();
        const QString name = node["name"].toString();
        return node["kind"] == "parameter" ? node["function"].toString() + "(" + name + ")" : name;
    };
    return spellAll(json["edges"], [&](const QJsonObject &edge) {
        const QString access = edge["access"].toVariant().toStringList().join(',');
        if (!status.isEmpty() && edge["status"] != status)
            return QString();
        return nameOf(edge["from"]) + " > " + nameOf(edge["to"]) + (access.isEmpty() ? "" : ": " + access);
    });
}

QStringList Resources::changes() const {
    return spellAll(json["changes"], [](const QJsonObject &one) {
        return one["change"].toString() + " " + one["name"].toString();
    });
}

QStringList Resources::warnings() const {
    return spellAll(json["warnings"], [](const QJsonObject &one) {
        return one["kind"].toString() + placeOf(one) + " at " + QString::number(one["step"].toInt());
    });
}

QJsonObject Resources::resource(const QString &name) const {
    for (const auto &one : json["resources"].toArray())
        if (one.toObject()["name"] == name)
            return one.toObject();
    return {};
}

QString stepOf(const QString &pass, const QStringList &arguments) {
    int last = -1;
    for (const auto &step : cliJson(QStringList{"steps"} + arguments)["steps"].toArray())
        if (step.toObject()["pass"] == pass)
            last = step.toObject()["index"].toInt();
    return QString::number(last);
}

} // namespace irscope::test
