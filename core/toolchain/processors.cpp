#include "toolchain/processors.h"

#include <sstream>

namespace irscope {
namespace {

constexpr std::string_view opening = "choose one of the processors of ";
constexpr std::size_t width = 100;

void appendList(std::string &text, const std::vector<std::string> &names, std::string_view sign) {
    std::size_t column = width;
    for (const std::string &name : names) {
        if (column + name.size() >= width) {
            text += "\n ";
            column = 1;
        }
        text.append(" ").append(sign).append(name);
        column += 1 + sign.size() + name.size();
    }
}

} // namespace

std::string describe(const Processors &processors, const std::string &triple) {
    std::string text = std::string(opening) + triple + ':';
    appendList(text, processors.names, "");
    text += "\nIts features, each to be given with + or -:";
    appendList(text, processors.features, "+");
    return text;
}

Processors processorsIn(std::string_view description) {
    Processors processors;
    std::istringstream lines(std::string(description.starts_with(opening) ? description : ""));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.starts_with(' ') ? line : "");
        for (std::string word; words >> word;) {
            if (word.starts_with('+'))
                processors.features.push_back(word.substr(1));
            else
                processors.names.push_back(word);
        }
    }
    return processors;
}

} // namespace irscope
