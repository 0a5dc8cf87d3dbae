// Tests `check`: a reference into a vector is used after it has grown, on the line that says "here".
#include <iostream>
#include <vector>

int main() {
    std::vector<int> numbers = {1, 2, 3};
    const int &first = numbers.front();
    numbers.push_back(4);
    std::cout << first << '\n'; // here
}
