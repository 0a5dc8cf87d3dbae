/// Small dialogs that ask for one line of text.
#pragma once

#include <QString>

#include <functional>
#include <string>
#include <vector>

class QWidget;

namespace irscope {

void askForText(QWidget *window, const QString &title, const QString &question, const std::string &value,
                std::function<void(const QString &)> answered);

/// Asks for a program's arguments, quoted as for a shell.
void askForWords(QWidget *window, const QString &title, const QString &question,
                 const std::vector<std::string> &words,
                 std::function<void(const std::vector<std::string> &)> answered);

/// Splits the text of a field into arguments, as a shell does.
[[nodiscard]] std::vector<std::string> typedArguments(const QString &text);

} // namespace irscope
