; No triple and no data layout: the load's alignment comes from the layout that the text is parsed with.
define i64 @f(ptr %p) {
  %v = load i64, ptr %p
  ret i64 %v
}
