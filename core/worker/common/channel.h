/// The worker's line to the program that started it.
#pragma once

#include "protocol/request.h"

#include <optional>
#include <string>

namespace irscope {

/// Requests come on standard input and records leave on standard output. Both are moved out of the way of
/// passes, whose own standard output joins standard error: a file, from which `forwardOutput` reads it back.
class Channel {
public:
    Channel();

    /// Waits for the next request; nothing once the other end has closed.
    [[nodiscard]] std::optional<Request> receive();

    void send(const Record &record);
    /// What is sent but not flushed is lost if the worker dies.
    void flush();
    /// Sends what has been written to standard output and standard error since the last call.
    void forwardOutput();

    /// For a copy of the worker: lets go of the original's records and output, which must have been flushed.
    void disconnect();
    /// From now on records go down this pipe, and output into this empty file.
    void reconnect(int records, int output);

    /// Says what the worker is about to do, in time for its death to be put down to it.
    void sendPhase(std::string activity, bool blamesInput = false);

    /// The value; or the run ends with the failure.
    template <class T>
    T require(Result<T> result) {
        if (!result)
            finish(result.failure());
        return std::move(*result);
    }

    /// Sends the last record of a run and ends the process, without the cost of freeing a module.
    [[noreturn]] void finish(const Record &last);

private:
    int requests_;
    int records_;
    std::string received_;
    std::string pending_;
    std::uint64_t outputRead_ = 0;
};

} // namespace irscope
