/// A sandbox (Landlock, or else seccomp) that stops a process and its children from reading the user's files.
#pragma once

#include "base/descriptor.h"

namespace irscope {

class Confinement {
public:
    /// The system's programs, libraries and headers stay readable, and so do LLVM's and irscope's own.
    /// `readable` names further files and folders.
    explicit Confinement(const std::vector<std::string> &readable);

    /// Confines this process permanently. It is safe to call between fork and exec. On a kernel without
    /// Landlock the process can open no file at all. Returns false if seccomp is unavailable too.
    [[nodiscard]] bool enter() const;

private:
    void allow(const std::string &path) const;

    Descriptor rules_;
};

/// Stops this process and its children from writing anywhere but in these folders. It does nothing on a
/// kernel before Linux 5.19, whose Landlock would also stop files from being moved between folders.
void restrictWriting(const std::vector<std::string> &folders);

} // namespace irscope
