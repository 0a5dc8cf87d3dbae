add_executable(irscope-worker worker/main.cpp)
target_link_libraries(irscope-worker PRIVATE irscope_engine)
