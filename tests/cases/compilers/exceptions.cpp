// A destructor that runs during unwinding, a template and a handler.
struct Guard {
    ~Guard();
};
template <class T>
T checked(T x) {
    if (x < 0)
        throw x;
    return x;
}
int guarded(int x) {
    try {
        Guard guard;
        return checked(x) + checked<long>(x - 1);
    } catch (int thrown) {
        return -thrown;
    }
}
