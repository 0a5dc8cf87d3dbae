irscope_library(USES irscope_pipeline)

# The worker uses this folder too and does not link Qt, so what needs Qt is a library of its own.
add_subdirectory(commands)
