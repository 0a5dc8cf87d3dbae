// Tests `check` on functions that use a vtable which the optimiser sees at first, and later only declares.
struct Base {
    Base() : value(1) {}
    virtual int get() const;
    virtual int twice() const { return 2 * get(); }
    int value;
};

inline void *operator new(decltype(sizeof 0), void *place) noexcept { return place; }

extern "C" void construct(Base *place) { new (place) Base; }
void show(Base *);
extern "C" void showNew(Base *place) { show(new (place) Base); }
extern "C" int dispatch(const Base &object) { return object.get(); }
