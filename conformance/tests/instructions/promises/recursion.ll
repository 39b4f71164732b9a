; OpenCL forbids recursion, and clang leaves the dynamic stack off for it. So this is written as IR, in a form that every version reads.
define internal i32 @fibonacci(i32 %n) noinline {
  %is_small = icmp slt i32 %n, 2
  br i1 %is_small, label %small, label %large
small:
  ret i32 %n
large:
  %one_less = sub i32 %n, 1
  %two_less = sub i32 %n, 2
  %last = call i32 @fibonacci(i32 %one_less)
  %before = call i32 @fibonacci(i32 %two_less)
  %difference = sub i32 %last, %before
  ret i32 %difference
}

define amdgpu_kernel void @recurses(i32 %n) {
  %result = call i32 @fibonacci(i32 %n)
  call void asm sideeffect "", "v"(i32 %result)
  ret void
}
