// A small program on the standard containers, for the benchmark of recording.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

std::vector<std::pair<std::string, int>> commonest(const std::vector<std::string> &words, std::size_t count) {
    std::unordered_map<std::string, int> uses;
    for (const std::string &word : words)
        ++uses[word];
    std::vector<std::pair<std::string, int>> ranked(uses.begin(), uses.end());
    std::sort(ranked.begin(), ranked.end(), [](const auto &a, const auto &b) { return a.second > b.second; });
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
}

std::map<std::size_t, std::set<std::string>> byLength(const std::vector<std::string> &words) {
    std::map<std::size_t, std::set<std::string>> groups;
    for (const std::string &word : words)
        groups[word.size()].insert(word);
    return groups;
}
