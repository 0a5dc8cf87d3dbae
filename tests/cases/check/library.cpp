// Tests `check` on a well-defined C++ program: containers, strings, streams, virtual calls and exceptions.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

struct Square : Shape {
    explicit Square(int side) : side(side) {
        if (side < 0)
            throw std::invalid_argument("negative: " + std::to_string(side));
    }
    int area() const override { return side * side; }
    int side;
};

int main() {
    std::vector<std::unique_ptr<Shape>> shapes;
    std::map<std::string, std::optional<int>> byName;
    std::unordered_map<int, std::variant<int, std::string>> byArea;
    for (int side : {3, -1, 8, 5})
        try {
            shapes.push_back(std::make_unique<Square>(side));
        } catch (const std::exception &error) {
            byName[error.what()];
        }
    std::sort(shapes.begin(), shapes.end(), [](const auto &a, const auto &b) { return a->area() > b->area(); });
    const std::function<std::string(int)> nameOf = [](int area) {
        std::ostringstream name;
        name << "a square with the area " << area;
        return name.str();
    };
    for (const auto &shape : shapes) {
        byName[nameOf(shape->area())] = shape->area();
        byArea[shape->area()] = nameOf(shape->area());
    }
    for (const auto &[name, area] : byName)
        std::cout << name << ' ' << area.value_or(0) << ' ' << byArea[area.value_or(0)].index() << '\n';
}
