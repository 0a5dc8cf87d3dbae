#include <map>

int countOf(const std::map<int, int> &counts, int key) {
    const auto found = counts.find(key);
    return found == counts.end() ? 0 : found->second;
}
