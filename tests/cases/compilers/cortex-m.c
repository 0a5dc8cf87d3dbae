// For a Cortex-M4 this is Thumb code with sdiv. The default ARM processor calls __aeabi_idiv.
int d(int a, int b) { return a / b; }
