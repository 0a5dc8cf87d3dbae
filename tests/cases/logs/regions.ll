; structurizecfg is a region pass, whose dumps are bare blocks. @named has one region, @numbered two nested ones.
target triple = "amdgcn-amd-amdhsa"
define void @named(i32 %x, ptr addrspace(1) %p) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr addrspace(1) %p
  br label %end
b:
  store volatile i8 2, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

define void @numbered(i32 %0, ptr addrspace(1) %1) {
  %3 = icmp eq i32 %0, 0
  br i1 %3, label %4, label %9
4:
  %5 = load volatile i32, ptr addrspace(1) %1
  %6 = icmp eq i32 %5, 0
  br i1 %6, label %7, label %8
7:
  store volatile i32 1, ptr addrspace(1) %1
  br label %10
8:
  store volatile i32 %5, ptr addrspace(1) %1
  br label %10
9:
  store volatile i8 2, ptr addrspace(1) %1
  br label %11
10:
  store volatile i8 7, ptr addrspace(1) %1
  br label %11
11:
  ret void
}
