#include "views/widgets/question.h"

#include "io/shell.h"

#include <QInputDialog>

namespace irscope {

void askForText(QWidget *window, const QString &title, const QString &question, const std::string &value,
                std::function<void(const QString &)> answered) {
    auto *dialog = new QInputDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(question);
    dialog->setTextValue(QString::fromStdString(value));
    dialog->resize(620, 0);
    QObject::connect(dialog, &QInputDialog::textValueSelected, window, std::move(answered));
    dialog->open();
}

void askForWords(QWidget *window, const QString &title, const QString &question,
                 const std::vector<std::string> &words,
                 std::function<void(const std::vector<std::string> &)> answered) {
    askForText(window, title, question, shellJoin(words),
               [answered = std::move(answered)](const QString &text) { answered(typedArguments(text)); });
}

std::vector<std::string> typedArguments(const QString &text) {
    std::vector<std::string> words;
    for (const QString &word : shellSplit(text))
        words.push_back(word.toStdString());
    return words;
}

} // namespace irscope
