#include <regex>
#include <string>
bool isDate(const std::string &text) {
    static const std::regex date(R"((\d{4})-(\d\d)-(\d\d))");
    return std::regex_match(text, date);
}
std::string shout(const std::string &text) { return std::regex_replace(text, std::regex("[aeiou]+"), "<$&>"); }
