irscope_library(USES irscope_base PRIVATE_USES CLI11::CLI11)
target_compile_definitions(irscope_manual PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
