/// Stands in for irscope-worker: answers a request with the bytes of the file that MOCK_WORKER_ANSWER names.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

int main() {
    std::uint32_t length = 0;
    std::cin.read(reinterpret_cast<char *>(&length), sizeof length).ignore(length - 1).get();
    const char *answer = std::getenv("MOCK_WORKER_ANSWER");
    return answer && std::cout << std::ifstream(answer, std::ios::binary).rdbuf() << std::flush ? 0 : 1;
}
