// Library-heavy C++: templates, overloads, inline namespaces, a lambda, a vtable and exceptions.
#include <map>

struct Counter {
    virtual ~Counter();
    std::map<int, int> seen;
};

Counter::~Counter() = default;

int lookup(std::map<int, int> &counts, int key) {
    return [&] { return ++counts[key]; }();
}
