// The stubs that let C++ call a Python callable through a plain function pointer.
#include <sys/mman.h>

#include <cstring>
#include <new>
#include <stdexcept>

#include "callbacks.hpp"

namespace cxxmirror {
namespace {

// Stubs fill a block of code, and each finds its Closure at the same place in the block of data that follows.
constexpr std::size_t kBlock = 65536;
constexpr std::size_t kStub = sizeof(Closure);

// This must not be initial-exec, though a stub could then store to it by itself: that model puts all of the shim's
// thread-locals, the library's too, in a reserve of under 2 KB that the whole process shares.
thread_local Closure* entered;
Closure* free_closures;  // guarded by the GIL

// A stub jumps to `cxxmirror_detour` with its Closure in a spare register. That saves the argument registers around
// `cxxmirror_note_closure`, and jumps on to the entry. No frame of its own remains, so exceptions unwind as usual.
#if defined(__x86_64__)
#define CXXMIRROR_STUB "0: endbr64; lea 0b+65536(%rip), %r11; jmp *16(%r11)\n"
#if defined(__AVX512F__)
#define CXXMIRROR_MOVE "vmovups"
#define CXXMIRROR_VECTOR "%zmm\\n"
#elif defined(__AVX__)
#define CXXMIRROR_MOVE "vmovups"
#define CXXMIRROR_VECTOR "%ymm\\n"
#else
#define CXXMIRROR_MOVE "movups"
#define CXXMIRROR_VECTOR "%xmm\\n"
#endif
#define CXXMIRROR_DETOUR \
    "endbr64; sub $568, %rsp; .cfi_adjust_cfa_offset 568\n" \
    "mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp); mov %r8, 32(%rsp); mov %r9, 40(%rsp)\n" \
    ".irp n,0,1,2,3,4,5,6,7\n" CXXMIRROR_MOVE " " CXXMIRROR_VECTOR ", 48+64*\\n(%rsp)\n.endr\n" \
    "mov %r11, %rdi; call cxxmirror_note_closure\n" \
    ".irp n,0,1,2,3,4,5,6,7\n" CXXMIRROR_MOVE " 48+64*\\n(%rsp), " CXXMIRROR_VECTOR "\n.endr\n" \
    "mov (%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx; mov 32(%rsp), %r8; mov 40(%rsp), %r9\n" \
    "add $568, %rsp; .cfi_adjust_cfa_offset -568; jmp *%rax\n"
#elif defined(__aarch64__)
#define CXXMIRROR_STUB "0: adr x17, 0b+65536; ldr x16, [x17, 16]; br x16\n"
#define CXXMIRROR_DETOUR \
    "hint 34\n" /* bti c */ \
    "stp x8, x30, [sp, -208]!; .cfi_adjust_cfa_offset 208; .cfi_rel_offset x30, 8\n" \
    "stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]; stp x6, x7, [sp, 64]\n" \
    "stp q0, q1, [sp, 80]; stp q2, q3, [sp, 112]; stp q4, q5, [sp, 144]; stp q6, q7, [sp, 176]\n" \
    "mov x0, x17; bl cxxmirror_note_closure; mov x16, x0\n" \
    "ldp q0, q1, [sp, 80]; ldp q2, q3, [sp, 112]; ldp q4, q5, [sp, 144]; ldp q6, q7, [sp, 176]\n" \
    "ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]; ldp x6, x7, [sp, 64]\n" \
    "ldp x8, x30, [sp], 208; .cfi_adjust_cfa_offset -208; .cfi_restore x30; br x16\n"
#else
#error "cxxmirror supports x86-64 and AArch64"
#endif
static_assert(kStub == 32 && offsetof(Closure, detour) == 16);
asm(".pushsection .rodata\n.balign 32\ncxxmirror_stub:\n" CXXMIRROR_STUB ".balign 32\n.popsection\n"
    ".pushsection .text\n.balign 16\n.type cxxmirror_detour, %function\ncxxmirror_detour:\n"
    ".cfi_startproc\n" CXXMIRROR_DETOUR ".cfi_endproc\n.popsection");
extern "C" CXXMIRROR_LOCAL const char cxxmirror_stub[kStub];
extern "C" CXXMIRROR_LOCAL void cxxmirror_detour();

void add_closures() {
    void* memory = mmap(nullptr, 2 * kBlock, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    char* code = static_cast<char*>(memory);
    for (std::size_t at = 0; at < kBlock; at += kStub) std::memcpy(code + at, cxxmirror_stub, kStub);
    if (mprotect(code, kBlock, PROT_READ | PROT_EXEC)) throw std::runtime_error("cannot make a callback executable");
    __builtin___clear_cache(code, code + kBlock);
    for (std::size_t at = 0; at < kBlock; at += kStub) {
        free_closures = new (code + kBlock + at) Closure{nullptr, nullptr, nullptr, {free_closures}};
    }
}

}  // namespace

void* stub_of(Closure* closure, void* entry) {
    closure->entry = entry;
    closure->detour = cxxmirror_detour;
    return reinterpret_cast<char*>(closure) - kBlock;
}

Closure* entered_closure() { return entered; }

extern "C" CXXMIRROR_LOCAL __attribute__((used)) void* cxxmirror_note_closure(Closure* closure) {
    entered = closure;
    return closure->entry;
}

extern "C" Slot cxxmirror_new_closure(const Slot* a) try {
    if (!free_closures) add_closures();
    Closure* closure = std::exchange(free_closures, free_closures->next_free);
    closure->target = (Boxed)a[0];
    closure->results = {};
    return (Slot)closure;
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_free_closure(const Slot* a) {
    Closure* closure = address<Closure>(a[0]);
    closure->target = nullptr;
    closure->results.end(true);
    closure->next_free = std::exchange(free_closures, closure);
    return 1;
}

}  // namespace cxxmirror
